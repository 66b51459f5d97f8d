import type { ShellState } from '../../shared/workspace';
import { SHELL } from '../agents';
import { within } from '../base/deadline';
import { Refusal } from '../base/refusal';
import { endProcessTree } from '../process';
import { Terminal } from '../terminal';
import { folderIsGone } from '../worktrees';
import type { LockedSession, Session } from './session';

/** Marks the processes that the shell started. It is not the agent's marker, so each can be ended without the other. */
const SHELL_VARIABLE = 'TURNWISE_SHELL';
const EXIT_MS = 5000;

/** A plain shell in a session's folder. Its keys go straight to it: it makes no turns. */
export class SideShell {
  /** Keeps its screen after the shell has exited. */
  terminal: Terminal | null = null;
  #launches = 0;

  constructor(private readonly session: Session) {}

  get state(): ShellState | null {
    return this.terminal && { launches: this.#launches, running: this.terminal.running };
  }

  async open(engineStopping: () => boolean): Promise<void> {
    const { session } = this;
    const { context } = session;
    // A set-up can hold the lock for minutes.
    if (session.starting) throw new Refusal(`"${session.row.name}" is still starting. Open the shell once it has.`);
    await session.locked(async () => {
      if (this.terminal?.running) return;
      const { id, cwd } = session.row;
      if (engineStopping()) throw new Refusal('Turnwise is stopping.');
      session.requireOpen();
      if (folderIsGone(session)) throw new Refusal(`The folder ${cwd} is gone.`);
      const shell = await session.launchable(SHELL);
      this.terminal = new Terminal({
        command: shell.path,
        args: shell.args,
        cwd: session.workingFolder,
        env: { ...shell.env, ...session.variables, [SHELL_VARIABLE]: id },
        size: this.terminal?.screen.size ?? context.display.size,
        theme: () => context.display.theme,
        onOutput: () => {},
      });
      this.#launches++;
      void this.terminal.exited.then(session.announce);
      session.announce();
    });
  }

  close(): Promise<void> {
    return this.session.locked((session) => this.end(session));
  }

  /** Also ends what an earlier shell left running. */
  async end(session: LockedSession): Promise<void> {
    const { terminal } = this;
    if (!terminal) return;
    await endProcessTree(await terminal.root(), `${SHELL_VARIABLE}=${session.row.id}`);
    await within(EXIT_MS, terminal.exited);
    this.terminal = null;
    session.announce();
  }
}
