import type { SimpleGit } from 'simple-git';
import { messageOf } from '../base/refusal';
import type { Environment } from '../base/variables';
import { DEFAULT_TIMEOUT_MS, Failure, failureOf, Supervisor, type ProgramExit } from '../process';
import { gitCommand } from './program';

/** simple-git's own 50 ms can pass before a busy engine has read the output. */
const LINGER_MS = 1000;

/** Runs one call of simple-git with the deadline, the cancel and the failures of every other program. */
export async function withClient<T>(cwd: string, given: Environment, call: (git: SimpleGit) => Promise<T>): Promise<T> {
  // Loaded late, since `turnwise memory` answers in less time than that takes.
  const { simpleGit } = await import('simple-git');
  const supervisor = new Supervisor({ timeoutMs: DEFAULT_TIMEOUT_MS });
  // simple-git's parsers read English.
  const env = { ...given, ...supervisor.variables, LC_ALL: 'C' };
  const { program, options } = gitCommand(given.PATH);
  let ending: ProgramExit | undefined;
  try {
    const git = simpleGit({
      baseDir: cwd,
      binary: program,
      config: options.filter((option) => option !== '-c'),
      abort: supervisor.signal,
      completion: { onClose: true, onExit: LINGER_MS },
      // The environment and git's path are the user's own, and hold whatever their terminal's git would obey.
      allowEnvironment: Object.keys(env),
      allowConfig: ['*'],
      unsafe: { allowUnsafeCustomBinary: true, allowAbbreviatedOptions: true, allowUnsafeConfigEnvCount: true },
      errors(error, { exitCode }) {
        // simple-git takes a git that a signal ended, and that said nothing, for one that succeeded.
        if (exitCode === null) return Buffer.from('It was interrupted.');
        if (exitCode > 0) ending = { kind: 'exited', code: exitCode, signal: null };
        return error;
      },
    });
    const cutShort = new Promise<never>((_, reject) => supervisor.signal.addEventListener('abort', reject));
    return await Promise.race([call(git.env(env)), cutShort]);
  } catch (error) {
    const { interruption } = supervisor;
    if (!interruption) throw ending ? failureOf('git', ending, messageOf(error), null) : asFailure(error);
    await supervisor.endTree(null);
    throw failureOf('git', interruption, '', DEFAULT_TIMEOUT_MS);
  } finally {
    supervisor.release();
  }
}

const asFailure = (error: unknown) => new Failure('`git` failed.', messageOf(error).split('\n    at ')[0] ?? '');
