import type { ReactNode } from 'react';

/** The engine's messages also serve the command line, and mark a command with backticks. */
export function Message({ children }: { children: ReactNode }) {
  if (typeof children !== 'string') return children;
  return children.split(/`([^`]+)`/).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <code key={index} className="rounded bg-text/10 px-1 text-sm">
        {part}
      </code>
    ),
  );
}
