import { detachedJobs } from '../../process';
import type { AgentTerminal } from '../common/adapter';
import type { CommandList } from '../signals/left-commands';
import { TerminalCounts } from './terminals';

/** A way to tell which of Codex's commands are running. */
export interface CommandFinder {
  /** Undefined if it cannot tell yet. */
  list(): CommandList | undefined;
  /** Each names a thread by the start of its id. */
  shown(thread: string): void;
  taskEnded?(): void;
  commandEnded?(thread: string): void;
}

/** Codex gives each command a POSIX session of its own. Only Linux lists those cheaply, and says what they write. */
export function commandFinder({ pid, screen }: AgentTerminal): CommandFinder {
  if (process.platform !== 'linux') return new TerminalCounts(screen);
  const marks = new Set<string>();
  const jobs = detachedJobs(pid, (variables) =>
    variables.some((variable) => [...marks].some((mark) => variable.startsWith(mark))),
  );
  return {
    list: () => ({ commands: jobs() }),
    shown: (thread) => marks.add(`CODEX_SESSION_ID=${thread}`),
  };
}
