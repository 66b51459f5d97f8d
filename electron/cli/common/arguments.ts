import { InvalidArgumentError } from 'commander';
import path from 'node:path';
import type { TurnKey } from '../../../shared/turns';
import { expandHome } from '../../base/paths';

function numeric(pattern: RegExp, max: number, expected: string) {
  return (text: string): number => {
    if (!pattern.test(text) || Number(text) > max) throw new InvalidArgumentError(`Expected ${expected}.`);
    return Number(text);
  };
}

export const ordinal = numeric(/^0*[1-9]\d*$/, Number.MAX_SAFE_INTEGER, 'a whole number from 1');
export const ordinals = (text: string) => text.split(',').map(ordinal);
/** As `1,3,r2`. */
export const turnKeys = (text: string) =>
  text.split(',').map((one): TurnKey => (one.startsWith('r') ? `r${ordinal(one.slice(1))}` : ordinal(one)));
/** As `12` or `#12`. */
export const itemNumber = (text: string) => ordinal(text.replace(/^#/, ''));
export const port = numeric(/^\d+$/, 65_535, 'a port from 0 to 65535');
export const seconds = numeric(/^\d+(\.\d+)?$/, 2_000_000, 'a number of seconds up to 2000000');

export const repeated = (value: string, earlier: string[] = []) => [...earlier, value];

export const absolute = (folder: string) => path.resolve(expandHome(folder));
