import { duration } from '../text/format';
import { useNow } from './useNow';

export function Elapsed({ since }: { since: number }) {
  return <span className="tabular-nums">{duration(useNow(1000) - since)}</span>;
}
