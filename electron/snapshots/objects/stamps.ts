import type { Stats } from 'node:fs';
import { tickOf } from '../../base/file-times';

export type StatData = Pick<Stats, 'ctimeMs' | 'mtimeMs' | 'size' | 'ino'>;

/** A second write within one tick would leave the times as they are. */
const isRacy = ({ ctimeMs }: StatData) => Date.now() - ctimeMs < Math.max(50, tickOf(ctimeMs));

const fields = new Float64Array(4);
const bytes = Buffer.from(fields.buffer);

/** Stat data as one short string, which takes half the memory of four numbers. */
export function stampOf({ ctimeMs, mtimeMs, size, ino }: StatData): string {
  fields.set([ctimeMs, mtimeMs, size, ino]);
  return bytes.toString('latin1');
}

/** Empty if the file could still change and keep its stamp. */
export const lastingStamp = (stats: StatData, stamp = stampOf(stats)) => (isRacy(stats) ? '' : stamp);

export function statDataIn(stamp: string): StatData {
  bytes.write(stamp, 'latin1');
  return { ctimeMs: fields[0]!, mtimeMs: fields[1]!, size: fields[2]!, ino: fields[3]! };
}
