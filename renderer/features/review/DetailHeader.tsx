import type { ReactNode } from 'react';

interface Props {
  title: ReactNode;
  /** Facts that are false or null, or that draw nothing, are left out. */
  facts: ReactNode[];
  actions?: ReactNode;
}

export function DetailHeader({ title, facts, actions }: Props) {
  return (
    <header className="@container">
      <div className="grid grid-cols-[1fr_auto] items-start gap-x-4 gap-y-1">
        <h2 className="my-0.75 line-clamp-2 text-lg font-semibold wrap-anywhere @max-lg:col-span-2">{title}</h2>
        <div className="flex gap-2 empty:hidden @max-lg:order-last @max-lg:col-span-2 @max-lg:mt-1.5">{actions}</div>
        <p className="col-span-2 flex flex-wrap text-sm text-muted">
          {facts.filter(Boolean).map((fact, index) => (
            <span
              key={index}
              className="empty:hidden has-[~:not(:empty)]:after:px-1.5 has-[~:not(:empty)]:after:content-['·']"
            >
              {fact}
            </span>
          ))}
        </p>
      </div>
    </header>
  );
}
