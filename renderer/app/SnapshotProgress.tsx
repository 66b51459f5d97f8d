import { count } from '../../shared/words';
import { ProgressBar } from '../ui/ProgressBar';

export function SnapshotProgress({ done, total, first }: { done: number; total: number; first: boolean }) {
  const label = first ? 'Taking the first snapshot' : 'Taking a snapshot';
  return (
    <div className="popup absolute top-3 right-3.5 z-10 w-80 animate-late px-3.5 py-3">
      <p className="font-medium">{label}</p>
      <ProgressBar label={label} done={done} total={total} className="my-2" />
      <p className="text-sm text-muted tabular-nums">
        {done.toLocaleString('en')} of {count(total, 'file')}
        {first && '. Enter waits for it.'}
      </p>
    </div>
  );
}
