/** Matched against the end of a path, in any case. `*` stays within one name; `/**` is a folder and all it holds. */
const SECRET_GLOBS = [
  '.env',
  '.env.*',
  '*.env',
  '.envrc',
  '.dev.vars',
  'id_rsa*',
  'id_dsa*',
  'id_ecdsa*',
  'id_ed25519*',
  '*.pem',
  '*.key',
  '*.p8',
  '*.p12',
  '*.pfx',
  '*.ppk',
  '*.jks',
  '*.keystore',
  '.ssh/**',
  '.gnupg/**',
  '.aws/credentials',
  '.aws/sso/**',
  '.azure/**',
  '.config/gcloud/**',
  '.config/gh/hosts.yml',
  '.docker/config.json',
  '.kube/config',
  '.gem/credentials',
  '.netrc',
  '_netrc',
  '.npmrc',
  '.pypirc',
  '.pgpass',
  '.htpasswd',
  '.vault-token',
  '.git-credentials',
  '.credentials',
  '*credentials.json',
  'credentials.toml',
  'credentials.yml',
  'credentials.yaml',
  'client_secret*.json',
  'service-account*.json',
  'secrets.json',
  'secrets.toml',
  'secrets.yml',
  'secrets.yaml',
  '*.tfstate',
  '*.tfstate.backup',
];

/** Made to be shared. */
const PUBLIC_GLOBS = ['.env*.example', '.env*.sample', '.env*.template', 'example.env', 'sample.env', 'id_*.pub'];

function compile(globs: string[]): RegExp {
  const sources = globs.map((glob) =>
    glob.replaceAll('.', '\\.').replace(/\/\*\*$|\*/g, (wildcard) => (wildcard === '*' ? '[^/]*' : '(?:/.*)?')),
  );
  return new RegExp(`/(?:${sources.join('|')})$`, 'is');
}

const secret = compile(SECRET_GLOBS);
const shared = compile(PUBLIC_GLOBS);

/** Whether a path is, by its name, likely to hold keys or passwords. */
export function isSecretFile(absolutePath: string): boolean {
  const path = absolutePath.replaceAll('\\', '/');
  return secret.test(path) && !shared.test(path);
}
