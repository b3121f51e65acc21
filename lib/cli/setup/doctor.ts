import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from '../../protocol/build.ts';
import type { Finding } from '../../protocol/doctor.ts';
import { describeFailure, systemCode } from '../../protocol/errors.ts';
import { style } from '../../render/theme.ts';
import { EXIT } from '../exit-codes.ts';
import { oneLine } from '../output.ts';
import type { Invocation, Report } from '../subcommand.ts';
import { hang } from './text.ts';

const MARKS: Record<Finding['status'], string> = {
  ok: style.success('✓'),
  warn: style.warning('!'),
  fail: style.danger('✗'),
  skipped: style.dim('-'),
};
const FILES_WITH_KEYS = ['settings.json', 'credentials.json'];

function examineNode(): Finding {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  const row = { name: 'node', detail: `${process.versions.node}, running snowpea ${build.version}` };
  if (major > 20 || (major === 20 && minor >= 19)) return { ...row, status: 'ok' };
  return { ...row, status: 'fail', fix: 'Install Node 20.19 or later.' };
}

function examineHome(home: string): Finding {
  const name = 'home';
  const broken = (detail: string): Finding => ({
    name,
    status: 'fail',
    detail,
    fix: 'Make it a folder that you can write to, or choose another with SNOWPEA_HOME.',
  });
  try {
    if (!statSync(home).isDirectory()) return broken(`${home} is not a folder.`);
    accessSync(home, constants.R_OK | constants.W_OK | constants.X_OK);
  } catch (error) {
    return broken(`${home} cannot be used (${systemCode(error)}).`);
  }
  // A file is exposed only if its folder lets others in too.
  const isShared = (path: string): boolean => existsSync(path) && (statSync(path).mode & 0o077) !== 0;
  const files = FILES_WITH_KEYS.map((file) => join(home, file));
  const exposed = process.platform !== 'win32' && files.some((file) => isShared(file) && isShared(dirname(file)));
  if (!exposed) return { name, status: 'ok', detail: home };
  const fix = `Run: chmod -R go-rwx '${home.replaceAll("'", "'\\''")}'`;
  return { name, status: 'warn', detail: `Other users can reach the settings or credentials in ${home}.`, fix };
}

async function askDaemon({ daemon, workdir, flags }: Invocation): Promise<Finding[]> {
  try {
    const client = await daemon();
    const { pid } = await client.call('daemon.status', {});
    const findings = await client.call('doctor.examine', { workdir, check: flags.isOn('check') });
    const detail = client.notice ?? `running, pid ${pid}`;
    return [{ name: 'daemon', status: client.notice ? 'warn' : 'ok', detail }, ...findings];
  } catch (error) {
    return [
      { name: 'daemon', status: 'fail', detail: `It cannot be reached. ${describeFailure(error).message}` },
      { name: 'the rest', status: 'skipped', detail: 'Settings, model and programs are examined by the daemon.' },
    ];
  }
}

function describe(findings: Finding[], ok: boolean): string {
  const width = Math.max(...findings.map(({ name }) => name.length)) + 2;
  const indent = width + 2;
  const rows = findings.flatMap(({ name, status, detail, fix }) => [
    hang(process.stdout, `${MARKS[status]} ${name.padEnd(width)}`, indent, oneLine(detail)),
    ...(fix ? [hang(process.stdout, ' '.repeat(indent), indent, style.bold(oneLine(fix)))] : []),
  ]);
  return `${rows.join('\n')}\n\n${ok ? 'Ready to run a turn.' : 'Not ready: fix what is marked ✗.'}`;
}

/** Node and the home are examined here, since a fault in either can keep the daemon from starting. */
export async function runDoctor(invocation: Invocation): Promise<Report> {
  const fromDaemon = await askDaemon(invocation);
  const checks = [examineNode(), examineHome(invocation.home), ...fromDaemon];
  const ok = checks.every(({ status }) => status !== 'fail');
  return { json: { ok, checks }, prose: () => describe(checks, ok), exitCode: ok ? EXIT.ok : EXIT.usage };
}
