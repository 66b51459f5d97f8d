import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { scrollsByKeys } from '../../lib/scrolling';
import { IconButton } from '../../ui/Button';
import { Message } from '../../ui/Message';
import { CHECK_STYLES, type StatusStyle } from './status-styles';

interface Props {
  label: string;
  look: StatusStyle;
  text: ReactNode;
  onDismiss?: () => void;
  children?: ReactNode;
}

/** News of the checks, to stand above the turn bar. */
export function CheckBar({ label, look, text, onDismiss, children }: Props) {
  const surface = look === CHECK_STYLES.failed ? 'bg-removed/9' : 'bg-panel';
  return (
    <section
      aria-label={label}
      data-above-turn-bar
      className={`flex min-h-11 shrink-0 flex-wrap items-center justify-end gap-2 border-t px-3.5 py-1.5 ${surface}`}
    >
      <look.icon className={`${look.ink} ${look === CHECK_STYLES.running ? 'animate-spin' : ''}`} />
      <p aria-live="polite" ref={scrollsByKeys} className="max-h-24 min-w-48 flex-1 overflow-y-auto wrap-anywhere">
        <Message>{text}</Message>
      </p>
      {children}
      {onDismiss && <IconButton icon={X} label="Dismiss" onClick={onDismiss} />}
    </section>
  );
}
