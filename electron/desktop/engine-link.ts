import { existsSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { version } from '../../package.json';
import { followWorkspace, type Workspace } from '../../shared/workspace';
import type { DataFolder } from '../base/data-folder';
import { Refusal } from '../base/refusal';
import {
  attachOrStart,
  connect,
  readEndpoint,
  stopEngine,
  type Client,
  type ConfirmReplace,
  type RunningEngine,
} from '../client';
import type { Runtime } from './command';

const POLL_MS = 500;
/** An engine that crashes again this soon would only go on doing so. */
const CRASH_LOOP_MS = 60_000;

export interface LinkOptions {
  data: DataFolder;
  runtime: Runtime;
  env: NodeJS.ProcessEnv;
  confirmReplace: ConfirmReplace;
  onAttached(engine: RunningEngine): void;
  /** Null while there is no engine. */
  onWorkspace(workspace: Workspace | null): void;
  /** The engine was stopped on purpose, as by `turnwise stop`. */
  onStopped(engine: RunningEngine): void;
}

/** Keeps the desktop app attached to the data folder's engine, through crashes and restarts. It is plain Node. */
export class EngineLink {
  workspace: Workspace | null = null;
  #client: Client | null = null;
  #attaching: Promise<Client> | null = null;
  #restartedAt = 0;
  #left = false;

  constructor(private readonly options: LinkOptions) {}

  /** Whether a desktop app started the engine. Any other is not the app's to stop. */
  get ownsEngine(): boolean {
    return !!this.#client?.endpoint.forApp;
  }

  /** Starts an engine if none runs. */
  async attach(): Promise<Client> {
    if (this.#left) throw new Refusal('Turnwise is quitting.');
    const { data, runtime, env, confirmReplace } = this.options;
    // The executable is Electron, which would otherwise open a second app.
    const launcher = {
      executable: runtime.executable,
      args: [runtime.cli, 'serve', '--for-app'],
      env: { ...env, ELECTRON_RUN_AS_NODE: '1' },
    };
    return (
      this.#client ??
      (this.#attaching ??= attachOrStart(data, launcher, confirmReplace)
        .then((client) => this.#adopt(client))
        .finally(() => (this.#attaching = null)))
    );
  }

  /** Unlike `workspace`, this does not lag after a dialog has held up the process. */
  async askWorkspace(): Promise<Workspace> {
    const { api } = await this.attach();
    for await (const workspace of followWorkspace(await api.engine.watch())) return workspace;
    throw new Refusal('The engine stopped before it answered.');
  }

  async leave({ stop }: { stop: boolean }): Promise<void> {
    this.#left = true;
    const client = this.#client;
    if (stop && client) await stopEngine(client.endpoint);
    client?.close();
  }

  #adopt(client: Client): Client {
    if (this.#client || this.#left) {
      client.close();
      return this.#client ?? client;
    }
    this.#client = client;
    this.options.onAttached(client.endpoint);
    this.#follow(client).catch(console.error);
    return client;
  }

  async #follow(client: Client) {
    const watch = async () => {
      for await (const workspace of followWorkspace(await client.api.engine.watch())) this.#hear(workspace);
    };
    // The stream also ends with an error when its socket closes.
    await watch().catch(() => client.close());
    await client.closed;
    this.#client = null;
    if (this.#left) return;
    this.#hear(null);
    if (!existsSync(this.options.data.endpoint)) this.options.onStopped(client.endpoint);
    for (; !this.#client && !this.#left; await delay(POLL_MS)) await this.#lookForEngine().catch(console.error);
  }

  async #lookForEngine() {
    const { data } = this.options;
    const running = await readEndpoint(data.endpoint);
    if (running) {
      const client = running.version === version && (await connect(data));
      if (client) this.#adopt(client);
    } else if (existsSync(data.endpoint) && Date.now() - this.#restartedAt > CRASH_LOOP_MS) {
      // Only a crash leaves the file behind.
      this.#restartedAt = Date.now();
      await this.attach();
    }
  }

  #hear(workspace: Workspace | null) {
    this.workspace = workspace;
    this.options.onWorkspace(workspace);
  }
}
