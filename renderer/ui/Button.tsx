import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';
import { Tooltip } from './Tooltip';

const VARIANTS = {
  plain: 'border-edge/70 bg-raised enabled:hover:border-edge enabled:hover:bg-active',
  primary: 'border-transparent bg-accent text-on-accent outline-offset-2! enabled:hover:brightness-110',
  danger: 'border-transparent bg-removed text-on-accent outline-offset-2! enabled:hover:brightness-110',
  quiet: 'border-transparent text-muted enabled:hover:bg-raised enabled:hover:text-text',
};

export interface ButtonProps extends ComponentProps<'button'> {
  variant?: keyof typeof VARIANTS;
  icon?: LucideIcon;
  pending?: boolean;
}

export function Button({ variant = 'plain', icon: Icon, pending, className = '', children, ...props }: ButtonProps) {
  return (
    <button
      type="button"
      data-once
      aria-busy={pending}
      className={`inline-flex h-7 shrink-0 items-center justify-center gap-1.5 rounded-md border px-2.5 font-medium whitespace-nowrap transition-[filter] disabled:opacity-45 ${VARIANTS[variant]} ${className}`}
      {...props}
    >
      {pending ? <LoaderCircle className="animate-spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

interface IconButtonProps extends ComponentProps<'button'> {
  icon: LucideIcon;
  label: string;
}

export function IconButton({ icon: Icon, label, className = '', ...props }: IconButtonProps) {
  return (
    <Tooltip content={label}>
      <button
        type="button"
        aria-label={label}
        className={`inline-grid size-6 shrink-0 place-items-center rounded-md text-muted hover:bg-active hover:text-text aria-expanded:bg-active aria-pressed:bg-active aria-pressed:text-text ${className}`}
        {...props}
      >
        <Icon />
      </button>
    </Tooltip>
  );
}
