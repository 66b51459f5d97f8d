import { Fragment, type ReactNode } from 'react';

interface Props {
  title: ReactNode;
  /** Those that are false or null are left out. */
  facts: ReactNode[];
  actions: ReactNode;
}

export function DetailHeader({ title, facts, actions }: Props) {
  return (
    <header className="flex flex-wrap items-start gap-x-4 gap-y-2.5">
      <div className="min-w-0 flex-1 basis-72">
        <h2 className="my-0.75 line-clamp-2 text-lg font-semibold wrap-anywhere">{title}</h2>
        <p className="text-sm text-muted">
          {facts.filter(Boolean).map((fact, index) => (
            <Fragment key={index}>
              {index > 0 && ' · '}
              <span className="whitespace-nowrap">{fact}</span>
            </Fragment>
          ))}
        </p>
      </div>
      <div className="flex gap-2 empty:hidden">{actions}</div>
    </header>
  );
}
