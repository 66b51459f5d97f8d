import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

interface Props {
  icon: LucideIcon;
  title: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function EmptyState({ icon: Icon, title, actions, children }: Props) {
  return (
    <div className="flex h-full min-h-0 flex-1 flex-col items-center justify-center p-8 text-center">
      <div className="mb-3.5 grid size-10 place-items-center rounded-xl border bg-panel text-muted">
        <Icon className="size-4.5" />
      </div>
      <h2 className="max-w-full truncate text-lg font-semibold">{title}</h2>
      <p className="mt-1 max-w-100 text-balance text-muted wrap-anywhere">{children}</p>
      {actions && <div className="mt-5 flex flex-wrap justify-center gap-2">{actions}</div>}
    </div>
  );
}
