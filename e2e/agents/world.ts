import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import path from 'node:path';
import { test as base, expect } from 'vitest';
import type { Turn } from '../../shared/turns';
import type { Session } from '../../shared/workspace';
import { setUpAgentHome } from '../support/agent-homes';
import { until } from '../support/keyboard';
import { ScriptedModel } from '../support/scripted-model/model';
import { Turnwise } from '../support/turnwise';
import { traces } from './traces';

const CLOSE_MS = 60_000;
const SHOW_MS = 10_000;

const FILES = {
  'README.md': '# Shop\n',
  'tsconfig.json': '{\n  "compilerOptions": {\n    "strict": true\n  }\n}\n',
  'src/cart.ts': 'export const total = 0;\n',
};

/** An engine, a repository and the scripted model, with the real agents set up to use it. */
class World {
  readonly turnwise = new Turnwise();
  readonly repository: string;
  readonly sessions: AgentSession[] = [];

  constructor(
    readonly model: ScriptedModel,
    env: Record<string, string>,
    files: Record<string, string>,
  ) {
    this.repository = this.turnwise.repository({ ...FILES, ...files });
    Object.assign(this.turnwise.env, setUpAgentHome(this.turnwise.home, model.url, [this.repository]), env);
  }

  /** Runs `turnwise new` with `flags`, and waits until the agent is idle or blocked. */
  async start(agent: string, ...flags: string[]): Promise<AgentSession> {
    return this.#follow(
      await this.turnwise.json<Session>(['new', '--agent', agent, '--repo', this.repository, ...flags]),
    );
  }

  /** The same for `turnwise fork`. */
  async fork(parent: AgentSession, ...args: string[]): Promise<AgentSession> {
    return this.#follow(await parent.json<Session>('fork', ...args));
  }

  async #follow(made: Session) {
    const session = new AgentSession(this.turnwise, await this.turnwise.connect(), made.id, made.cwd);
    this.sessions.push(session);
    await session.wait();
    return session;
  }

  async closeSessions(): Promise<void> {
    for (const session of this.sessions)
      await this.turnwise.inTime('Closing a session', CLOSE_MS, session.json('close'));
    this.sessions.length = 0;
  }

  async showSessions(): Promise<void> {
    const shown = this.sessions.map(async (session) => console.error(await session.screen(), await session.status()));
    await this.turnwise.inTime('Reading the screens', SHOW_MS, Promise.all(shown));
  }

  async dispose(): Promise<void> {
    await this.turnwise.dispose().finally(() => this.model.close());
  }
}

/** One session, driven by the built `turnwise` command. Keys and polling take the API, which is quicker. */
class AgentSession {
  constructor(
    private readonly turnwise: Turnwise,
    private readonly client: Awaited<ReturnType<Turnwise['connect']>>,
    readonly id: string,
    readonly cwd: string,
  ) {}

  json = <Value>(...args: string[]) => this.turnwise.json<Value>(['--session', this.id, ...args]);
  run = (...args: string[]) => this.turnwise.run(['--session', this.id, ...args]);
  send = (text: string) => this.json<Turn>('send', '--wait', '--', text);
  queue = (text: string) => this.json('send', '--', text);
  wait = () => this.json<Session>('wait', '--timeout', '90');
  list = () => this.json<Turn[]>('list');

  keys = (text: string) => this.client.api.terminal.keys({ sessionId: this.id, text });
  screen = () => this.client.api.terminal.screen({ sessionId: this.id });
  turns = () => this.client.api.turns.list({ sessionId: this.id });
  status = async () => (await this.client.api.sessions.list()).find(({ id }) => id === this.id);

  has = (file: string) => existsSync(path.join(this.cwd, file));
  read = (file: string) => readFileSync(path.join(this.cwd, file), 'utf8');
  /** A file outside the worktree, for a scripted command to wait for. */
  gateFile = (name: string) => path.join(this.turnwise.root, `${this.id}-${name}`);

  started = (n: number) => until(`turn ${n} to start`, async () => (await this.turns()).length >= n);

  /** Waits for turn `n` to be recorded, and returns all turns. */
  async recorded(n: number): Promise<Turn[]> {
    await until(`turn ${n} to end`, async () => ((await this.turns())[n - 1]?.outcome ?? 'running') !== 'running');
    await this.wait();
    return this.list();
  }

  /** Kills the agent and its children, which are the processes at work in this test's own worktree. */
  kill(): void {
    for (const pid of readdirSync('/proc').filter((name) => /^\d+$/.test(name))) {
      try {
        const isGit = readFileSync(`/proc/${pid}/comm`, 'utf8').trim() === 'git';
        if (!isGit && readlinkSync(`/proc/${pid}/cwd`) === this.cwd) process.kill(Number(pid), 'SIGKILL');
      } catch {
        // It has ended meanwhile, or is another user's.
      }
    }
  }
}

/**
 * A `test` whose file shares one world. After each test its sessions close, and Turnwise must have left no trace.
 * A failure throws the world away, so that it cannot spoil a retry or a later test.
 */
export const testIn = (env: Record<string, string> = {}, files: Record<string, string> = {}) =>
  base.extend<{ kept: { world?: World }; shared: World; world: World }>({
    kept: [
      // oxlint-disable-next-line no-empty-pattern -- Vitest reads a fixture's needs from this pattern.
      async ({}, provide) => {
        const kept: { world?: World } = {};
        await provide(kept);
        await kept.world?.dispose();
      },
      { scope: 'file' },
    ],
    shared: async ({ kept, task, onTestFailed }, provide) => {
      const fresh = !kept.world;
      const world = (kept.world ??= new World(await ScriptedModel.start(), env, files));
      onTestFailed(async () => {
        kept.world = undefined;
        // A retry that passes would otherwise leave no word of the cause.
        console.error(task.result?.errors?.at(-1)?.message);
        await world.showSessions().catch(console.error);
        await world.dispose();
      });
      if (fresh) await world.turnwise.serve();
      await provide(world);
    },
    world: async ({ shared, task, onTestFinished }, provide) => {
      const before = traces(shared.turnwise.home, shared.repository);
      // Not in the teardown: after one that throws, Vitest hands the old fixtures to the retry.
      onTestFinished(async () => {
        if (task.result?.state === 'fail') return;
        await shared.closeSessions();
        expect(traces(shared.turnwise.home, shared.repository)).toEqual(before);
      });
      await provide(shared);
    },
  });

/** A turn whose snapshots were both taken with the agent at rest, on the agent's own word. */
export const EXACT = { approximate: false, estimated: false };
