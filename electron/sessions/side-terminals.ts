import { MAX_SHELLS, SERVER_TAB, type SideTerminal } from '../../shared/workspace';
import { SHELL } from '../../shared/shell';
import { within } from '../base/deadline';
import { Refusal } from '../base/refusal';
import { endProcessTree } from '../process';
import { Terminal, type TerminalOptions } from '../terminal';
import { folderIsGone } from '../worktrees';
import type { LockedSession, Session } from './session';
import { workingFolder } from './working-folder';

/** Marks the processes of one tab. It is not the agent's marker, so each can be ended without the others. */
const TAB_VARIABLE = 'TURNWISE_SHELL';
const EXIT_MS = 5000;

type SideProgram = Pick<TerminalOptions, 'command' | 'args' | 'cwd' | 'env'>;

/** The shells and the development server beside a session's agent, by tab. Keys go straight to them, and make no turns. */
export class SideTerminals {
  /** A terminal keeps its screen after its program has exited. */
  readonly #tabs = new Map<string, { terminal: Terminal; launches: number; exitCode: number | null }>();
  #launches = 0;

  constructor(private readonly session: Session) {}

  get states(): SideTerminal[] {
    return [...this.#tabs].map(([tab, { terminal, ...rest }]) => ({ tab, running: terminal.running, ...rest }));
  }

  get terminals(): Terminal[] {
    return [...this.#tabs.values()].map(({ terminal }) => terminal);
  }

  terminalOf(tab: string): Terminal | undefined {
    return this.#tabs.get(tab)?.terminal;
  }

  openShell(tab: string, engineStopping: () => boolean): Promise<void> {
    return this.open(tab, engineStopping, async () => {
      if (!this.#tabs.has(tab) && [...this.#tabs.keys()].filter((one) => one !== SERVER_TAB).length >= MAX_SHELLS)
        throw new Refusal(`A session can have at most ${MAX_SHELLS} shells.`);
      const { path: command, args, env } = await this.session.launchable(SHELL);
      return { command, args, cwd: workingFolder(this.session.row), env: { ...env, ...this.session.variables } };
    });
  }

  /** Starts a program in a tab, unless one is running there. */
  async open(tab: string, engineStopping: () => boolean, program: () => Promise<SideProgram>): Promise<void> {
    const { session } = this;
    const { display } = session.context;
    // A set-up can hold the lock for minutes.
    if (session.starting) throw new Refusal(`"${session.row.name}" is still starting. Try again once it has.`);
    await session.locked(async () => {
      const last = this.terminalOf(tab);
      if (last?.running) return;
      if (engineStopping()) throw new Refusal('Turnwise is stopping.');
      session.requireOpen();
      if (folderIsGone(session)) throw new Refusal(`The folder ${session.row.cwd} is gone.`);
      const { env, ...rest } = await program();
      const terminal = new Terminal({
        ...rest,
        env: { ...env, [TAB_VARIABLE]: this.#markOf(tab) },
        size: last?.screen.size ?? display.size,
        theme: () => display.theme,
        onOutput: () => {},
      });
      const entry = { terminal, launches: ++this.#launches, exitCode: null as number | null };
      this.#tabs.set(tab, entry);
      void terminal.exited.then((code) => ((entry.exitCode = code), session.announce()));
      session.announce();
    });
  }

  close(tab: string): Promise<void> {
    return this.session.locked(() => this.#end(tab));
  }

  async endAll(_lock: LockedSession): Promise<void> {
    await Promise.all([...this.#tabs.keys()].map((tab) => this.#end(tab)));
  }

  #markOf(tab: string) {
    return `${this.session.row.id}-${tab}`;
  }

  /** Also ends what an earlier program of the tab left running. */
  async #end(tab: string) {
    const terminal = this.terminalOf(tab);
    if (!terminal) return;
    await endProcessTree(await terminal.root(), `${TAB_VARIABLE}=${this.#markOf(tab)}`);
    await within(EXIT_MS, terminal.exited);
    this.#tabs.delete(tab);
    this.session.announce();
  }
}
