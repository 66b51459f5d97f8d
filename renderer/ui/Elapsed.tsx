import { duration } from '../lib/format';
import { useNow } from '../lib/useNow';

export function Elapsed({ since }: { since: number }) {
  return <span className="tabular-nums">{duration(useNow(1000) - since)}</span>;
}
