import crossSpawn from 'cross-spawn';
import { spawn, type ChildProcess, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { endProcessTree, rootOf } from './tree';

/** Marks the processes of one run, so that those that left its group are found too. */
const RUN_VARIABLE = 'TURNWISE_RUN';
/** How long a program's output is read after it has ended. A daemon that it started can hold its pipes for ever. */
const LINGER_MS = 1000;

export interface Limits {
  /** Null for a long-lived program, whose owner decides when it has been silent for too long. */
  timeoutMs: number | null;
  signal?: AbortSignal;
}

export interface StartOptions extends Limits {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** The command is a line for the system's shell. */
  shell?: boolean;
  /** Also end what the program leaves running when it exits by itself, and all of it if the engine is killed. */
  endLeftovers?: boolean;
}

export type ProgramExit =
  | { kind: 'exited'; code: number | null; signal: NodeJS.Signals | null }
  | { kind: 'timed-out' }
  | { kind: 'cancelled' }
  | { kind: 'not-started'; error: Error };

export interface Started {
  child: ChildProcessWithoutNullStreams;
  /** Never rejects. Its output has been read by then, and one that was cut short is gone with all that it started. */
  ended: Promise<ProgramExit>;
  cancel(): void;
}

const running = new Set<AbortController>();
const endings = new Set<Promise<ProgramExit>>();

/** Cancels every program that is running now, as when the engine cannot stop because of one. */
export async function cancelAllProcesses(): Promise<void> {
  for (const controller of running) controller.abort();
  await Promise.all(endings);
}

/** One run of a program: the variable that marks its processes, and a signal for its deadline and any cancel. */
export class Supervisor {
  readonly #id = randomUUID();
  readonly #controller = new AbortController();
  readonly #timer: NodeJS.Timeout | undefined;
  readonly variables = { [RUN_VARIABLE]: this.#id };
  readonly signal = this.#controller.signal;
  readonly cancel = () => this.#controller.abort();
  #timedOut = false;

  constructor(private readonly limits: Limits) {
    limits.signal?.throwIfAborted();
    limits.signal?.addEventListener('abort', this.cancel);
    running.add(this.#controller);
    if (limits.timeoutMs === null) return;
    this.#timer = setTimeout(() => {
      this.#timedOut = true;
      this.cancel();
    }, limits.timeoutMs);
  }

  /** Null unless the run was cut short. */
  get interruption(): ProgramExit | null {
    return this.signal.aborted ? { kind: this.#timedOut ? 'timed-out' : 'cancelled' } : null;
  }

  release(): void {
    clearTimeout(this.#timer);
    this.limits.signal?.removeEventListener('abort', this.cancel);
    running.delete(this.#controller);
  }

  endTree(root: number | null): Promise<void> {
    return endProcessTree(root, `${RUN_VARIABLE}=${this.#id}`).catch(console.error);
  }
}

/** The one way in which the engine starts a program that it waits for. Throws only if `signal` is already aborted. */
export function startProcess(command: string, args: string[], options: StartOptions): Started {
  const { cwd, env, shell, endLeftovers } = options;
  const supervisor = new Supervisor(options);
  let child;
  try {
    child = crossSpawn(command, args, {
      cwd,
      env: { ...env, ...supervisor.variables },
      shell,
      // With no terminal, it can ask nothing there, and a Ctrl-C that stops the engine does not cut its work short.
      detached: process.platform !== 'win32',
      windowsHide: true,
    }) as ChildProcessWithoutNullStreams;
  } catch (error) {
    supervisor.release();
    throw error;
  }
  if (endLeftovers) endWithEngine(child);
  const ended: Promise<ProgramExit> = follow(child, supervisor, endLeftovers).finally(() => endings.delete(ended));
  endings.add(ended);
  return { child, ended, cancel: supervisor.cancel };
}

/** A shell waits on a pipe from the engine, which closes however the engine ends. On Windows, Node's job does the same. */
function endWithEngine(child: ChildProcess): void {
  if (process.platform === 'win32' || !child.pid) return;
  const watchdog = spawn('/bin/sh', ['-c', 'read _ || kill -s KILL -- "-$0"', String(child.pid)], {
    env: {},
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  }).on('error', console.error);
  watchdog.stdin.on('error', () => {});
  child.once('exit', () => watchdog.stdin.end('\n'));
}

async function follow(child: ChildProcess, supervisor: Supervisor, endLeftovers = false): Promise<ProgramExit> {
  // A program that exits early breaks the pipe, and its exit code says why.
  child.stdin?.on('error', () => {});
  const closed = new Promise((resolve) => child.on('close', resolve).on('error', () => {}));
  const ending = await once(child, 'exit', { signal: supervisor.signal }).then(
    ([code, signal]): ProgramExit => ({ kind: 'exited', code, signal }),
    (error: Error): ProgramExit => supervisor.interruption ?? { kind: 'not-started', error },
  );
  supervisor.release();
  if (ending.kind === 'not-started') return ending;
  if (ending.kind !== 'exited' || endLeftovers) await supervisor.endTree(rootOf(child));

  // After a busy moment the timer is due before the pipes are read, so they get one more turn of the event loop.
  const linger = setTimeout(() => setImmediate(() => child.stdio.forEach((stream) => stream?.destroy())), LINGER_MS);
  if (child.exitCode !== null || child.signalCode !== null) await closed;
  else child.stdio.forEach((stream) => stream?.destroy());
  clearTimeout(linger);
  return ending;
}
