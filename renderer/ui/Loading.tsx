import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';

export function Loading({ fill, children }: { fill?: boolean; children: ReactNode }) {
  return (
    <div
      role="status"
      className={`flex animate-late items-center gap-2 text-muted ${fill ? 'h-full justify-center' : ''}`}
    >
      <LoaderCircle className="animate-spin" />
      {children}
    </div>
  );
}
