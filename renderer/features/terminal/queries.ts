import type { IFunctionIdentifier, IParser } from '@xterm/xterm';

const CSI_QUERIES: IFunctionIdentifier[] = [
  { final: 'c' }, // DA1
  { prefix: '>', final: 'c' }, // DA2
  { final: 'n' }, // DSR
  { prefix: '?', final: 'n' },
  { prefix: '>', final: 'q' }, // XTVERSION
  { intermediates: '$', final: 'p' }, // DECRQM
  { prefix: '?', intermediates: '$', final: 'p' },
  { prefix: '?', final: 'u' }, // kitty keyboard flags
];
const DECRQSS = { intermediates: '$', final: 'q' };
const COLOR_CODES = [4, 10, 11, 12];

/** The engine's terminal answers a program's queries. A second answer from here would arrive as typed text. */
export function swallowQueries(parser: IParser) {
  for (const query of CSI_QUERIES) parser.registerCsiHandler(query, () => true);
  parser.registerDcsHandler(DECRQSS, () => true);
  for (const code of COLOR_CODES) parser.registerOscHandler(code, (data) => data.includes('?'));
}
