import type { LucideIcon } from 'lucide-react';

export interface Command {
  title: string;
  detail?: string;
  icon: LucideIcon;
  /** One of `KEYS` or `DESK_KEYS`. */
  key?: string;
  run: () => void;
}

/** Drops the commands whose condition does not hold. */
export const available = (commands: (Command | false | undefined)[]) => commands.filter((command) => !!command);
