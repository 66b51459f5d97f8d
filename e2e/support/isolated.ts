// Runs its arguments as a command that can reach only loopback and inherits none of the user's keys,
// so that the real agents can talk to nothing but the scripted model. Needs Linux, `unshare` and `ip`.
// Elsewhere it runs only Playwright, whose tests with a real agent then skip themselves.
import spawn from 'cross-spawn';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { AGENT_CLIS } from './agent-clis';
import { NEXT_GIT, writeNextGit } from './next-git';

const OF_THE_MACHINE = ['CI', 'TERM', 'NO_COLOR', 'DISPLAY', 'XAUTHORITY', 'PLAYWRIGHT_BROWSERS_PATH'];
const OF_THE_TESTS = ['TURNWISE_E2E', 'TURNWISE_FULL', 'TURNWISE_KILLS', 'TURNWISE_NEXT_GIT', 'TURNWISE_SEED'];
const PASSED_ON = [...OF_THE_MACHINE, ...OF_THE_TESTS];

function manifest(folder: string): { version?: string; dependencies?: Record<string, string> } {
  const file = path.join(folder, 'package.json');
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
}

function run(command: string, args: string[], options: { cwd?: string; env?: NodeJS.ProcessEnv }): number {
  const { status, error } = spawn.sync(command, args, { stdio: 'inherit', ...options });
  if (error) console.error(`Could not run ${command}: ${error.message}`);
  return status ?? 1;
}

function installAgents(): number {
  const pinned = Object.entries(manifest(AGENT_CLIS).dependencies ?? {});
  const installed = (name: string) => manifest(path.join(AGENT_CLIS, 'node_modules', name)).version;
  if (pinned.every(([name, version]) => installed(name) === version)) return 0;
  return run('npm', ['install', '--no-audit', '--no-fund'], { cwd: AGENT_CLIS });
}

function runIsolated(command: string[]): number {
  const home = mkdtempSync(path.join(os.tmpdir(), 'turnwise-isolated-'));
  const tools = [path.join(import.meta.dirname, '../../node_modules/.bin'), path.dirname(process.execPath)];
  if (NEXT_GIT) {
    writeNextGit(home, NEXT_GIT);
    tools.unshift(home);
  }
  const env = {
    ...Object.fromEntries(PASSED_ON.map((name) => [name, process.env[name]])),
    HOME: home,
    LANG: 'C.UTF-8',
    PATH: [...tools, '/usr/bin', '/bin', '/usr/sbin', '/sbin'].join(':'),
  };
  // Anyone but root needs a user namespace in which to make the network namespace.
  const namespaces = process.getuid?.() === 0 ? '-n' : '-rn';
  try {
    return run('unshare', [namespaces, 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...command], { env });
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

if (process.platform === 'linux') {
  process.exitCode = installAgents() || runIsolated(process.argv.slice(2));
} else if (process.argv[2] === 'playwright') {
  process.exitCode = run('playwright', process.argv.slice(3), {});
} else {
  console.error('These tests cut the agents off from the network with a Linux namespace, so they run only on Linux.');
  process.exitCode = 1;
}
