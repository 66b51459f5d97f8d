import type { ReactNode } from 'react';
import { Message } from './Message';
import { TONES, type Tone } from './tones';

/** A message inside a dialog or a page. */
export function Note({ tone, children }: { tone: Tone; children: ReactNode }) {
  const { Icon, ink, surface, role } = TONES[tone];
  return (
    <div role={role} className={`flex gap-2.5 rounded-lg border px-3 py-2 ${surface}`}>
      <Icon className={`mt-[3px] ${ink}`} />
      <div className="min-w-0 flex-1 whitespace-pre-line wrap-anywhere">
        <Message>{children}</Message>
      </div>
    </div>
  );
}
