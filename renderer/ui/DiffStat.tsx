import { shortNumber } from '../lib/format';

export function DiffStat({ added, removed }: { added: number; removed: number }) {
  return (
    <span className="shrink-0 font-mono text-sm whitespace-nowrap">
      <span className="text-added">+{shortNumber(added)}</span>{' '}
      <span className="text-removed">−{shortNumber(removed)}</span>
    </span>
  );
}
