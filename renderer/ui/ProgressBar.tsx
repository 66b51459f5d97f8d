type Props = { label: string; done: number; total: number; className: string };

export function ProgressBar({ label, done, total, className }: Props) {
  return (
    <div
      role="progressbar"
      aria-label={label}
      aria-valuenow={done}
      aria-valuemax={total}
      className={`h-1 overflow-hidden rounded-full bg-active ${className}`}
    >
      <div className="h-full bg-accent transition-[width]" style={{ width: `${(100 * done) / Math.max(1, total)}%` }} />
    </div>
  );
}
