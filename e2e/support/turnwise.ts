import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { buffer, text } from 'node:stream/consumers';
import { connect, type Client } from '../../electron/client';
import { dataFolder } from '../../electron/data-folder';
import { createRepository } from './repository';
import { bareEnvironment } from './system';

export const CLI = path.join(import.meta.dirname, '../../dist/node/cli.js');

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

  constructor() {
    for (const folder of [this.home, this.bin, this.data.root]) mkdirSync(folder);
    this.env = { ...bareEnvironment(this.home, this.bin), TURNWISE_HOME: this.data.root };
  }

  repository(files: Record<string, string | Buffer> = { 'README.md': '# Shop\n' }, name = 'shop'): string {
    return createRepository(path.join(this.home, name), files);
  }

  async run(args: string[], cwd = this.root): Promise<Result> {
    const child = spawn(process.execPath, [CLI, ...args], { cwd, env: this.env, stdio: ['ignore', 'pipe', 'pipe'] });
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
  async serve(args = ['serve']): Promise<{ url: string; process: ChildProcess; messages: () => string }> {
    const child = spawn(process.execPath, [CLI, ...args], { cwd: this.root, env: this.env, stdio: 'pipe' });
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
    return client;
  }

  async dispose(): Promise<void> {
    const last = await connect(this.data);
    last?.api.engine.stop().catch(() => {});
    await last?.closed;
    for (const client of this.#clients) client.close();
    // Unlike `rmSync`, this lists a folder again when it retries.
    await rm(this.root, { recursive: true, force: true, maxRetries: 10 });
  }
}
