import { stripVTControlCharacters } from 'node:util';
import { count } from '../../shared/words';
import { Refusal } from '../base/refusal';
import { startProcess, type Limits, type ProgramExit, type Started } from './start';

/** Hooks, filters and downloads can be slow, but one that takes longer is waiting for something. */
export const DEFAULT_TIMEOUT_MS = 15 * 60_000;
const MAX_ERROR_LENGTH = 20_000;

/** A refusal that comes with the words of git, a hook or a remote. */
export class Failure extends Refusal {
  constructor(
    readonly reason: string,
    readonly output: string,
  ) {
    super(output ? `${reason}\n${output}` : reason);
  }
}

/** The program ran and answered with an error. One that was stopped or never started has said nothing about its input. */
export class ExitFailure extends Failure {}

/** For `catch`: says what the failure of a program means for the user. */
export const because = (reason: string) => (error: unknown) => {
  throw error instanceof Failure ? new Failure(reason, error.output) : error;
};

export interface ProgramOptions extends Partial<Limits> {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** What a failure calls it. */
  name?: string;
}

export interface RunOptions extends Partial<Limits> {
  input?: string | Buffer;
  /** Exit codes that are answers. Any other throws a `Failure`. */
  expect?: number[];
}

export interface Program extends Omit<Started, 'ended'> {
  /** `failure` words the ending for a caller that did not expect it, after any output that it passes in. */
  ended: Promise<{ code: number | null; failure: (output?: Buffer) => Error }>;
}

/** Starts a program whose input and output the caller streams. */
export function startProgram(command: string, args: string[], options: ProgramOptions): Program {
  const { timeoutMs = DEFAULT_TIMEOUT_MS, name = `${command} ${args[0]}`, signal } = options;
  const started = startProcess(command, args, { ...options, timeoutMs });
  let errors = '';
  started.child.stderr.setEncoding('utf8').on('data', (text) => (errors = (errors + text).slice(-MAX_ERROR_LENGTH)));
  const ended = started.ended.then((ending) => ({
    code: ending.kind === 'exited' ? ending.code : null,
    failure(output?: Buffer) {
      const said = `${output?.subarray(-MAX_ERROR_LENGTH).toString() ?? ''}\n${errors}`;
      return signal?.aborted ? signal.reason : failureOf(name, ending, said, timeoutMs);
    },
  }));
  return { ...started, ended };
}

/** Gives a started program its input, and waits for all of its output. */
export async function collect({ child, ended }: Program, { input, expect = [0] }: RunOptions = {}) {
  const chunks: Buffer[] = [];
  child.stdout.on('data', (chunk: Buffer) => chunks.push(chunk));
  child.stdin.end(input);
  const { code, failure } = await ended;
  const output = Buffer.concat(chunks);
  if (code !== null && expect.includes(code)) return { code, output };
  throw failure(output);
}

export async function runProgram(command: string, args: string[], options: ProgramOptions & RunOptions) {
  return collect(startProgram(command, args, options), options);
}

export function failureOf(name: string, ending: ProgramExit, said: string, timeoutMs: number | null): Failure {
  const failure = (Kind: typeof Failure, cause = '') => new Kind(`\`${name}\` failed.`, readable(`${said}\n${cause}`));
  switch (ending.kind) {
    case 'exited':
      return ending.signal ? failure(Failure, `It was ended by ${ending.signal}.`) : failure(ExitFailure);
    case 'timed-out':
      return failure(Failure, `It had not finished after ${duration(timeoutMs ?? 0)}, and was stopped.`);
    case 'cancelled':
      return failure(Failure, 'It was stopped before it had finished.');
    case 'not-started':
      return failure(Failure, `It could not start: ${ending.error.message}`);
  }
}

const duration = (ms: number) => (ms < 120_000 ? count(ms / 1000, 'second') : count(ms / 60_000, 'minute'));

/** Drops colours, and the credentials in any URL. */
const readable = (output: string) =>
  stripVTControlCharacters(output)
    .replace(/(:\/\/)[^\s/]*@/g, '$1')
    .replace(/[ \t]*\r\n?/g, '\n')
    .trim();
