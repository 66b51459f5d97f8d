import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { shellQuote } from '../../shared/shell-quote';
import { inTemporaryFolder } from '../base/temporary-folder';
import { without, type Environment } from '../base/variables';
import { collect, startProgram } from '../process';
import { changed, LOAD_TIMEOUT_MS } from './direnv';

export interface Load {
  cwd: string;
  env: Environment;
  signal?: AbortSignal;
  /** Bash that runs first. */
  prelude?: string;
  onStderr?: (text: Buffer) => void;
}

/** `env` after direnv has loaded the `.envrc` of `cwd`. */
export function loadEnvrc(direnv: string, { cwd, env, signal, prelude = ':', onStderr }: Load): Promise<Environment> {
  return inTemporaryFolder(async (folder) => {
    const start = path.join(folder, 'start.sh');
    const usersOwn = env.BASH_ENV ? `BASH_ENV=${shellQuote(env.BASH_ENV)}; . "$BASH_ENV"` : 'unset BASH_ENV';
    await writeFile(start, `${usersOwn}\n${prelude}\n`);
    // A first-level bash takes a socket for a remote login, and then reads `.bashrc` in place of `BASH_ENV`.
    const options = { cwd, env: { ...env, SHLVL: '1', BASH_ENV: start }, timeoutMs: LOAD_TIMEOUT_MS, signal };
    const program = startProgram(direnv, ['export', 'json'], options);
    if (onStderr) program.child.stderr.on('data', onStderr);
    const { code, output } = await collect(program, { expect: [0, 1] });
    // What direnv prints after a failure holds variables, which must be in no message.
    if (code !== 0) throw (await program.ended).failure();
    // Under `set -a`, the prelude's own variables are exported too.
    return without(changed(env, output.toString()), /^turnwise_/);
  });
}
