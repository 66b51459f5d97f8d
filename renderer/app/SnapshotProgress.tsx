import { count } from '../../shared/words';

export function SnapshotProgress({ done, total, first }: { done: number; total: number; first: boolean }) {
  const label = first ? 'Taking the first snapshot' : 'Taking a snapshot';
  return (
    <div className="popup absolute top-3 right-3.5 z-10 w-80 animate-late px-3.5 py-3">
      <p className="font-medium">{label}</p>
      <div
        role="progressbar"
        aria-label={label}
        aria-valuenow={done}
        aria-valuemax={total}
        className="my-2 h-1 overflow-hidden rounded-full bg-active"
      >
        <div
          className="h-full bg-accent transition-[width]"
          style={{ width: `${(100 * done) / Math.max(1, total)}%` }}
        />
      </div>
      <p className="text-sm text-muted tabular-nums">
        {done.toLocaleString('en')} of {count(total, 'file')}
        {first && '. Enter waits for it.'}
      </p>
    </div>
  );
}
