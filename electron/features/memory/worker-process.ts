import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { messageOf, Refusal } from '../../base/refusal';
import { startProgram, type Program } from '../../process';
import type { WorkerJobs, WorkerReply } from './worker';

/** Long enough for an agent's next question. The model takes hundreds of megabytes for as long as the worker lives. */
const IDLE_MS = 2 * 60_000;

/** The build puts the worker beside this code. Under Electron, `process.execPath` is Node only with that variable. */
export const workerCommand = (env: NodeJS.ProcessEnv) => ({
  args: ['--no-warnings', path.join(import.meta.dirname, 'memory-worker.js')],
  env: { ...env, ELECTRON_RUN_AS_NODE: '1' },
  cwd: tmpdir(),
});

interface Running {
  program: Program;
  waiting: Map<number, (reply: WorkerReply) => void>;
}

/** Starts `worker.ts` for the first job, and ends it once it is idle. */
export class WorkerProcess {
  #running: Running | undefined;
  #idle: NodeJS.Timeout | undefined;
  #calls = 0;
  #closed = false;

  constructor(private readonly env: NodeJS.ProcessEnv = process.env) {}

  async call<Job extends keyof WorkerJobs>(job: Job, ...args: Parameters<WorkerJobs[Job]>) {
    if (this.#closed) throw new Refusal('Turnwise is stopping.');
    const { program, waiting } = (this.#running ??= this.#start());
    const id = this.#calls++;
    clearTimeout(this.#idle);
    const { value, problem } = await new Promise<WorkerReply>((resolve) => {
      waiting.set(id, resolve);
      program.child.stdin.write(`${JSON.stringify({ id, job, args })}\n`);
    });
    waiting.delete(id);
    if (waiting.size === 0 && this.#running?.program === program)
      this.#idle = setTimeout(() => void this.#end(), IDLE_MS).unref();
    if (problem !== undefined) throw new Refusal(problem);
    return value as Awaited<ReturnType<WorkerJobs[Job]>>;
  }

  stop(): Promise<void> {
    this.#closed = true;
    return this.#end();
  }

  async #end() {
    const program = this.#running?.program;
    this.#running = undefined;
    clearTimeout(this.#idle);
    program?.cancel();
    await program?.ended;
  }

  #start(): Running {
    const { args, ...place } = workerCommand(this.env);
    const program = startProgram(process.execPath, args, { ...place, name: 'memory-worker', timeoutMs: null });
    const waiting: Running['waiting'] = new Map();
    createInterface(program.child.stdout).on('line', (line) => {
      const reply = line.startsWith('{"id"') ? (JSON.parse(line) as WorkerReply) : null;
      if (reply) waiting.get(reply.id)?.(reply);
    });
    void program.ended.then(({ failure }) => {
      if (this.#running?.program === program) this.#running = undefined;
      for (const [id, resolve] of waiting) resolve({ id, problem: messageOf(failure()) });
    });
    return { program, waiting };
  }
}
