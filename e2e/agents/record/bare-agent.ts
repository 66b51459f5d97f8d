import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { spawn } from 'node-pty';
import type { Adapter, AgentEvent } from '../../../electron/agents/adapter';
import type { Batch } from '../../../electron/agents/signals/replay';
import { Screen } from '../../../electron/terminal/screen';
import { setUpAgentHome } from '../../support/agent-homes';
import { ScriptedModel } from '../../support/scripted-model/model';
import { ENTER, until } from '../habits';

export interface Setup {
  prompt?: string;
  untrusted?: boolean;
  env?: Record<string, string>;
}

const SIZE = { cols: 140, rows: 40 };

/** Runs a real agent under its adapter alone, without the engine, and keeps the signals that the adapter reads. */
export async function startBareAgent(adapter: Adapter, { prompt, untrusted, env: extra }: Setup) {
  const root = realpathSync(mkdtempSync(path.join(os.tmpdir(), 'turnwise-record-')));
  const [home, cwd, scratch] = [path.join(root, 'home'), path.join(root, 'project'), path.join(root, 'scratch')];
  for (const folder of [cwd, scratch]) mkdirSync(folder);
  const model = await ScriptedModel.start();
  const env = { ...setUpAgentHome(home, model.url, untrusted ? [] : [cwd]), TERM: 'xterm-256color', ...extra };
  execFileSync('git', ['init', '--quiet'], { cwd, env });
  const help = spawnSync(adapter.command, ['--help'], { env, encoding: 'utf8' }).output.join('');
  const launch = await adapter.launch({ cwd, env, scratch, help, args: [], addDirs: [], prompt });

  const child = spawn(adapter.command, launch.args, { ...SIZE, cwd, env: { ...env, ...launch.env } });
  const exited = new Promise((resolve) => child.onExit(resolve));
  const screen = new Screen(SIZE, (answer) => child.write(answer));
  child.onData((data) => screen.xterm.write(data));
  const startedAt = Date.now();
  const events: AgentEvent[] = [];
  const batches: Batch[] = [];
  const stopFollowing = launch.follow(
    { pid: child.pid, screen },
    (event) => events.push(event),
    (signals) => batches.push({ at: Date.now() - startedAt, signals }),
  );

  const state = () => events.findLast(({ type }) => ['working', 'blocked', 'idle'].includes(type))?.type;
  const count = (type: AgentEvent['type']) => events.filter((event) => event.type === type).length;
  const ready = () => until('an empty input', () => state() === 'idle' && adapter.showsEmptyInput(screen));
  return {
    root,
    model,
    events,
    batches,
    ready,
    keys: async (text: string) => child.write(text),
    screen: async () => screen.lines().join('\n'),
    started: (turns: number) => until(`turn ${turns} to start`, () => count('turn-started') >= turns),
    ended: (turns: number) => until(`turn ${turns} to end`, () => count('turn-ended') >= turns && state() === 'idle'),
    blocked: () => until('a dialog', () => state() === 'blocked'),
    inputTaken: () => until('an empty input', () => adapter.showsEmptyInput(screen)),
    async send(text: string) {
      await ready();
      child.write(adapter.promptKeys(text) + ENTER);
    },
    async stop() {
      process.kill(-child.pid, 'SIGKILL');
      await exited;
      await stopFollowing();
      model.close();
      rmSync(root, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

export type BareAgent = Awaited<ReturnType<typeof startBareAgent>>;
