import spawn from 'cross-spawn';
import { Refusal } from '../refusal';
import type { Environment } from '../terminal/environment';
import { killOnWindows, rootOf } from '../terminal/process-tree';

const TIMEOUT_MINUTES = 15;
const LINGER_MS = 1000;
const MAX_ERROR_LENGTH = 20_000;
const WINDOWS = process.platform === 'win32';

/** A refusal that comes with the words of git, a hook or a remote. */
export class Failure extends Refusal {
  constructor(
    reason: string,
    readonly output: string,
  ) {
    super(reason);
  }
}

/** For `catch`: says what the failure of a program means for the user. */
export const because = (reason: string) => (error: unknown) => {
  throw error instanceof Failure ? new Failure(reason, error.output) : error;
};

export interface ProgramOptions {
  cwd: string;
  env: Environment;
  input?: string | Buffer;
  /** What a failure calls it. */
  name?: string;
  /** Exit codes that are answers. Any other throws a `Failure`. */
  expect?: number[];
  signal?: AbortSignal;
}

/** Runs a program that has no terminal to ask a question on, and ends it if it waits for an answer anyway. */
export function runProgram(command: string, args: string[], options: ProgramOptions) {
  const { cwd, input, expect = [0], signal, name = `${command} ${args[0]}` } = options;
  const { GPG_TTY: _, ...inherited } = options.env;
  const env = { ...inherited, GIT_TERMINAL_PROMPT: '0', GCM_INTERACTIVE: 'never', GH_PROMPT_DISABLED: '1' };
  signal?.throwIfAborted();

  return new Promise<{ code: number; output: Buffer }>((resolve, reject) => {
    const child = spawn(command, args, { cwd, env, detached: !WINDOWS, windowsHide: true });
    const chunks: Buffer[] = [];
    let errors = '';
    child.stdout?.on('data', (chunk: Buffer) => chunks.push(chunk));
    child.stderr?.setEncoding('utf8').on('data', (text: string) => (errors = (errors + text).slice(-MAX_ERROR_LENGTH)));
    child.stdin?.on('error', () => {}).end(input);

    const end = () => {
      // Windows has no process groups, and a hook would outlive its git.
      if (WINDOWS) return void killOnWindows(rootOf(child));
      try {
        if (child.pid) process.kill(-child.pid);
      } catch {
        // It has ended by itself.
      }
    };
    let timer = setTimeout(() => {
      errors += `\nIt had not finished after ${TIMEOUT_MINUTES} minutes, and was stopped.`;
      end();
    }, TIMEOUT_MINUTES * 60_000);
    signal?.addEventListener('abort', end);

    const finish = (code: number | null) => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', end);
      const output = Buffer.concat(chunks);
      if (code !== null && expect.includes(code)) return resolve({ code, output });
      if (signal?.aborted) return reject(signal.reason);
      const said = `${output.subarray(-MAX_ERROR_LENGTH).toString()}\n${errors}`;
      reject(new Failure(`\`${name}\` failed.`, readable(said)));
    };
    child.on('error', (error) => {
      errors += error.message;
      finish(null);
    });
    child.on('exit', (code) => {
      clearTimeout(timer);
      // A daemon that a hook or ssh started keeps the pipes open.
      timer = setTimeout(() => setImmediate(finish, code), LINGER_MS);
    });
    child.on('close', finish);
  });
}

/** Drops colours, and the credentials in any URL. */
const readable = (output: string) =>
  output
    .replace(/\x1b\[[\d;?]*[A-Za-z]/g, '')
    .replace(/(:\/\/)[^\s/]*@/g, '$1')
    .replace(/[ \t]*\r\n?/g, '\n')
    .trim();
