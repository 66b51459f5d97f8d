import { shortcutLabel } from '../lib/keys';

export function Shortcut({ of, className = '' }: { of: string; className?: string }) {
  return (
    <kbd aria-hidden className={`shrink-0 font-sans text-xs font-normal text-muted ${className}`}>
      {shortcutLabel(of)}
    </kbd>
  );
}
