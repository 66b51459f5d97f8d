import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Adapter, AgentEvent } from '../../../electron/agents/common/adapter';
import type { Batch } from '../../../electron/agents/testing';
import { Terminal } from '../../../electron/terminal/terminal';
import { setUpAgentHome } from '../../support/agent-homes';
import { ENTER, until } from '../../support/keyboard';
import { ScriptedModel } from '../../support/scripted-model/model';

export interface Setup {
  prompt?: string;
  untrusted?: boolean;
  env?: Record<string, string>;
}

/** Runs a real agent under its adapter alone, without the engine, and keeps the signals that the adapter reads. */
export async function startBareAgent(adapter: Adapter, { prompt, untrusted, env: extra }: Setup) {
  const root = realpathSync(mkdtempSync(path.join(os.tmpdir(), 'turnwise-record-')));
  const [home, cwd, scratch] = [path.join(root, 'home'), path.join(root, 'project'), path.join(root, 'scratch')];
  for (const folder of [cwd, scratch]) mkdirSync(folder);
  const model = await ScriptedModel.start();
  const env = { ...setUpAgentHome(home, model.url, untrusted ? [] : [cwd]), ...extra };
  execFileSync('git', ['init', '--quiet'], { cwd, env });
  const help = spawnSync(adapter.command, ['--help'], { env, encoding: 'utf8' }).output.join('');
  const launch = await adapter.launch({ cwd, env, scratch, help, args: [], addDirs: [], prompt });

  const terminal = new Terminal({
    command: adapter.command,
    args: launch.args,
    cwd,
    env: { ...env, ...launch.env },
    size: { cols: 140, rows: 40 },
    theme: () => 'dark',
    onOutput() {},
  });
  const { screen } = terminal;
  const startedAt = Date.now();
  const events: AgentEvent[] = [];
  const batches: Batch[] = [];
  const stopFollowing = launch.follow(
    terminal,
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
    keys: async (text: string) => terminal.write(text),
    screen: async () => screen.lines().join('\n'),
    picture: () => ({ size: screen.size, output: screen.serialize() }),
    started: (turns: number) => until(`turn ${turns} to start`, () => count('turn-started') >= turns),
    ended: (turns: number) => until(`turn ${turns} to end`, () => count('turn-ended') >= turns && state() === 'idle'),
    blocked: () => until('a dialog', () => state() === 'blocked'),
    inputTaken: () => until('an empty input', () => adapter.showsEmptyInput(screen)),
    async send(text: string) {
      await ready();
      terminal.write(adapter.promptKeys(text) + ENTER);
    },
    async stop() {
      process.kill(-terminal.pid, 'SIGKILL');
      await terminal.exited;
      await stopFollowing();
      model.close();
      rmSync(root, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

export type BareAgent = Awaited<ReturnType<typeof startBareAgent>>;
