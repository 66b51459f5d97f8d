import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { buffer, text } from 'node:stream/consumers';
import { dataFolder } from '../../electron/base/data-folder';
import { TOO_LATE, within } from '../../electron/base/deadline';
import { connect, type Client } from '../../electron/client/client';
import { createRepository } from './repository';
import { bareEnvironment } from './system';

export const CLI = path.join(import.meta.dirname, '../../dist/node/cli.js');

const STOP_MS = 45_000;
const LOG_LINES = 15;

export interface Result {
  code: number;
  stdout: string;
  stderr: string;
  bytes: Buffer;
}

/** The built `turnwise` command in a temporary world: its own HOME, its own data, and none of this environment. */
export class Turnwise {
  readonly root = realpathSync.native(mkdtempSync(path.join(os.tmpdir(), 'turnwise-test-')));
  readonly home = path.join(this.root, 'home');
  /** First on PATH. */
  readonly bin = path.join(this.root, 'bin');
  readonly data = dataFolder(path.join(this.root, 'data'));
  /** For the real agents, assign the result of `setUpAgentHome` onto it before the first command. */
  readonly env: Record<string, string>;
  readonly #clients: Client[] = [];
  readonly #running = new Set<ChildProcess>();

  constructor(private readonly nodeFlags: string[] = []) {
    for (const folder of [this.home, this.bin, this.data.root]) mkdirSync(folder);
    // A first chart would fetch the memory's model.
    this.env = { ...bareEnvironment(this.home, this.bin), TURNWISE_HOME: this.data.root, HF_HUB_OFFLINE: '1' };
  }

  repository(files: Record<string, string | Buffer> = { 'README.md': '# Shop\n' }, name = 'shop'): string {
    return createRepository(path.join(this.home, name), files);
  }

  async run(args: string[], cwd = this.root): Promise<Result> {
    const child = spawn(process.execPath, [...this.nodeFlags, CLI, ...args], {
      cwd,
      env: this.env,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    this.#track(child);
    const [bytes, stderr, [code]] = await Promise.all([buffer(child.stdout), text(child.stderr), once(child, 'exit')]);
    return { code, stdout: bytes.toString(), stderr, bytes };
  }

  /** Runs a command with `--json`, and throws unless it succeeds. */
  async json<Value>(args: string[], cwd?: string): Promise<Value> {
    const { code, stdout, stderr } = await this.run(['--json', ...args], cwd);
    if (code !== 0) throw new Error(`turnwise ${args.join(' ')} exited with ${code}: ${stderr}`);
    return JSON.parse(stdout);
  }

  /** Starts a command that serves, and resolves once it has printed the app's URL. */
  async serve(
    args = ['serve'],
    cwd = this.root,
  ): Promise<{ url: string; process: ChildProcess; messages: () => string }> {
    this.#preferBash();
    const child = spawn(process.execPath, [...this.nodeFlags, CLI, ...args], {
      cwd,
      env: this.env,
      stdio: 'pipe',
    });
    this.#track(child);
    let messages = '';
    child.stderr.on('data', (chunk) => {
      messages += chunk;
      process.stderr.write(chunk);
    });
    for await (const url of createInterface(child.stdout)) return { url, process: child, messages: () => messages };
    throw new Error('The engine exited before it printed its URL.');
  }

  /** A client of the API, for an engine that already runs. It is much quicker than a command. */
  async connect(): Promise<Client> {
    const client = await connect(this.data);
    if (!client) throw new Error('No engine is running.');
    this.#clients.push(client);
    await client.api.engine.introduce({ cwd: this.root, env: this.env });
    return client;
  }

  /** Fails if `work` takes over `ms`, and says what still runs. Vitest sets no limit on a fixture's teardown. */
  async inTime<Value>(what: string, ms: number, work: Promise<Value>): Promise<Value> {
    const result = await within(ms, work);
    if (result !== TOO_LATE) return result;
    const commands = [...this.#running].map(
      ({ spawnargs }) => `turnwise ${spawnargs.slice(spawnargs.indexOf(CLI) + 1).join(' ')}`,
    );
    const log = existsSync(this.data.log) ? readFileSync(this.data.log, 'utf8').split('\n').slice(-LOG_LINES) : [];
    throw new Error(
      [`${what} took over ${ms} ms.`, 'Still running:', ...commands, "The engine's log:", ...log].join('\n'),
    );
  }

  /** Stops the engine, kills the commands that are left, and removes the world. */
  async dispose(ms = STOP_MS): Promise<void> {
    try {
      await this.inTime('Stopping the engine', ms, this.#stopEngine());
    } finally {
      for (const client of this.#clients) client.close();
      for (const child of this.#running) child.kill('SIGKILL');
      // Unlike `rmSync`, this lists a folder again when it retries. The retries of nested folders multiply.
      await this.inTime('Removing the world', STOP_MS, rm(this.root, { recursive: true, force: true, maxRetries: 10 }));
    }
  }

  /** What the tests type into a shell session is for `sh`, and Windows would start PowerShell. */
  #preferBash() {
    if (process.platform !== 'win32' || existsSync(this.data.settings)) return;
    const shell = { command: 'bash', args: ['--norc'], env: { PS1: '$ ' } };
    writeFileSync(this.data.settings, JSON.stringify({ agents: { shell } }));
  }

  async #stopEngine() {
    const last = await connect(this.data);
    if (!last) return;
    this.#clients.push(last);
    last.api.engine.stop().catch(() => {});
    await last.closed;
  }

  #track(child: ChildProcess) {
    this.#running.add(child);
    child.on('exit', () => this.#running.delete(child));
  }
}
