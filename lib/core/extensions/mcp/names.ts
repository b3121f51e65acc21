const LONGEST_NAME = 64;
const HASH_LENGTH = 8;

export const hashOf = (value: unknown): string =>
  process.getBuiltinModule('node:crypto').createHash('sha256').update(JSON.stringify(value)).digest('hex');

/** `mcp__server__name` where every vendor takes that and it can be read only one way; otherwise it ends in a hash. */
export function qualifiedName(server: string, name: string): string {
  const plain = `mcp__${server}__${name}`;
  if (/^[\w-]+$/.test(plain) && plain.length <= LONGEST_NAME && !/__|_$/.test(server)) return plain;
  const readable = `mcp__${server.slice(0, 24)}__${name}`.replace(/[^\w-]/g, '_');
  return `${readable.slice(0, LONGEST_NAME - HASH_LENGTH - 1)}_${hashOf([server, name]).slice(0, HASH_LENGTH)}`;
}

/** How Claude Code tells a plugin's server from others of its name. */
export function pluginServerName(plugin: string, server: string): string {
  const prefix = `plugin_${plugin}_`;
  return server.startsWith(prefix) ? server : prefix + server;
}

/** Claude Code's name for a tool, which is never cut. */
export const claudeToolName = (server: string, name: string, plugin: string | undefined): string =>
  `mcp__${plugin ? pluginServerName(plugin, server) : server}__${name}`.replace(/[^\w-]/g, '_');
