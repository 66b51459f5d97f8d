import { SERVER_TAB } from '../../shared/workspace';
import { listDescendants } from '../process';
import { isShell, type Terminal } from '../terminal';
import type { Session } from './session';

export const SHELLS_EVERY_MS = 1500;

/** Prompt themes keep this one running. */
const PROMPT_HELPER = /^gitstatusd/;

/** Finds the shells in which a program runs. It polls, since a terminal does not say when one starts. */
export class ShellUse {
  readonly #withJobs = new WeakSet<Terminal>();

  async look(sessions: Session[]): Promise<void> {
    const recentlyUsed = sessions.flatMap(shellsOf).filter((shell) => this.#mayHaveJobs(shell) && !shell.runsOther);
    if (recentlyUsed.length > 0) {
      const namesBelow = await listDescendants();
      for (const shell of recentlyUsed) {
        if (namesBelow(shell.pid).some(isJob)) this.#withJobs.add(shell);
        else this.#withJobs.delete(shell);
      }
    }
    for (const session of sessions) {
      const serves = !!session.beside.terminalOf(SERVER_TAB)?.running;
      session.noteShellUse(serves || shellsOf(session).some((shell) => shell.runsOther || this.#withJobs.has(shell)));
    }
  }

  /** Listing processes is slow, and a shell prints its prompt after it has started or suspended a job. */
  #mayHaveJobs(shell: Terminal) {
    return this.#withJobs.has(shell) || Date.now() - shell.outputAt < 2 * SHELLS_EVERY_MS;
  }
}

const isJob = (name: string) => !isShell(name) && !PROMPT_HELPER.test(name);

const shellsOf = ({ takesPrompts, run, beside }: Session) =>
  [!takesPrompts && run?.terminal, ...beside.terminals].flatMap((one) => (one && one.running ? one : []));
