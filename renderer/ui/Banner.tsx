import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { scrollsByKeys } from '../lib/scrolling';
import { Message } from './Message';
import { TONES, type Tone } from './tones';

interface Props {
  tone: Tone;
  icon?: LucideIcon;
  actions?: ReactNode;
  children: ReactNode;
}

/** A message across the whole width of the page. */
export function Banner({ tone, icon, actions, children }: Props) {
  const { ink, surface, role } = TONES[tone];
  const Icon = icon ?? TONES[tone].Icon;
  return (
    <div
      role={role}
      className={`flex min-h-11 shrink-0 flex-wrap items-center justify-end gap-2 border-b px-3.5 py-1.5 ${surface}`}
    >
      <Icon className={ink} />
      <div ref={scrollsByKeys} className="max-h-24 min-w-48 flex-1 overflow-y-auto wrap-anywhere">
        <Message>{children}</Message>
      </div>
      {actions}
    </div>
  );
}
