import { useId, type ReactNode } from 'react';

/** The levels of verification, by who decides that the work is finished. */
const LEVELS = {
  1: {
    title: 'Self-check',
    decider: 'The agent decides',
    how: 'The prompt asks it to run the checks and show their output.',
  },
  2: {
    title: 'Checks',
    decider: 'A script decides',
    how: 'Turnwise runs them itself after every turn that changes files.',
  },
  3: {
    title: 'Goal',
    decider: 'A separate model decides',
    how: 'It judges each turn, and keeps the agent going until the goal is met.',
  },
  4: {
    title: 'Second opinion',
    decider: 'A fresh model decides',
    how: 'It reads the diff and none of the conversation.',
  },
};

interface Props {
  level: keyof typeof LEVELS;
  /** Buttons for the header's far end. */
  actions?: ReactNode;
  children: ReactNode;
}

/** One level in the Verify tab. */
export function LevelCard({ level, actions, children }: Props) {
  const id = useId();
  const { title, decider, how } = LEVELS[level];
  return (
    <section aria-labelledby={id} className="rounded-[10px] border">
      <header className="flex items-center gap-3 rounded-t-[9px] border-b bg-panel px-3.5 py-2">
        <span aria-hidden className="grid size-6 shrink-0 place-items-center rounded-full bg-active font-mono text-sm">
          {level}
        </span>
        <div className="min-w-0 flex-1">
          <div className="flex items-baseline gap-2">
            <h2 id={id} className="font-semibold">
              {title}
            </h2>
            <span className="text-sm text-accent">{decider}</span>
          </div>
          <p className="text-sm text-muted">{how}</p>
        </div>
        {actions && <div className="flex shrink-0 items-center gap-2">{actions}</div>}
      </header>
      <div className="flex flex-col gap-3 p-3.5">{children}</div>
    </section>
  );
}
