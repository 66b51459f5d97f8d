import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { parseDocument } from 'yaml';
import type { Chart, StoredChart } from '../../../shared/memory';
import { Refusal } from '../../base/refusal';
import { makeChart } from './chart';

/** `turnwise` for the memory's own files, `capn` for the entries of cap'n hook. */
export type Format = 'turnwise' | 'capn';

const MAX_BYTES = 1024 * 1024;

/** What YAML reads as it stands. Anything else is quoted. */
const PLAIN = /^(?!\.\.\.)[\p{L}\p{N}_.($+][\p{L}\p{N}\p{M} _./()[\]{}@+$=,~-]*(?<! )$/u;

/** cap'n hook takes a quote after any backslash for an escaped one, so backslashes are written by number. */
const scalar = (text: string) => (PLAIN.test(text) ? text : JSON.stringify(text).replaceAll('\\\\', '\\u005c'));

/** cap'n hook leaves bare most paths, also those that YAML would misread, such as `[id].ts`. */
const quoteBarePath = (line: string) =>
  line.replace(/(?<=^ {2})[^"].*(?=: [0-9a-f]{64}\s*$)/is, (file) => JSON.stringify(file));

export function toMarkdown(chart: Chart, format: Format): string {
  const author = [`by: ${scalar(chart.by)}`, ...(chart.sessionId ? [`session: ${scalar(chart.sessionId)}`] : [])];
  const front = [
    `${format}: 1`,
    `id: ${chart.id}`,
    `at: ${chart.at}`,
    ...(format === 'turnwise' ? author : []),
    'files:',
    ...Object.entries(chart.files).map(([file, hash]) => `  ${scalar(file)}: ${hash}`),
  ];
  return ['---', ...front, '---', '', `# ${chart.question}`, ...(chart.details ? ['', chart.details] : []), ''].join(
    '\n',
  );
}

export function fromMarkdown(text: string, format: Format): StoredChart {
  const lines = text.split(/\r\n?|\n/);
  const start = lines.findIndex((line) => line.trim());
  const end = lines.findIndex((line, index) => index > start && line.trimEnd() === '---');
  if (lines[start]?.trim() !== '---' || end < 0) throw new Refusal('It has no front matter between two lines of ---.');

  const front = lines.slice(start + 1, end).map((line) => (format === 'capn' ? quoteBarePath(line) : line));
  // Every value stays text, so that a hash of digits alone is no number. Blank lines keep the line numbers true.
  const yaml = parseDocument('\n'.repeat(start + 1) + front.join('\n'), { schema: 'failsafe' });
  if (yaml.errors[0]) throw new Refusal(`${yaml.errors[0].message.split(/:?\n/)[0]}.`);
  const { [format]: version, at, by, session, files }: Record<string, unknown> = yaml.toJS() ?? {};
  if (version !== '1') throw new Refusal(`Its front matter lacks "${format}: 1".`);
  if (typeof at !== 'string' || !/^\d{4}-\d\d-\d\d/.test(at) || Number.isNaN(Date.parse(at))) {
    throw new Refusal('Its "at" is not an ISO time.');
  }
  if (!isTextMap(files)) throw new Refusal('Its "files" is not a list of "path: SHA-256" lines.');

  const heading = lines.findIndex((line, index) => index > end && line.trim());
  if (!/^#\s/.test(lines[heading] ?? '')) throw new Refusal('It has no "# question" line after its front matter.');
  return makeChart({
    question: lines[heading]!.slice(2),
    details: lines.slice(heading + 1).join('\n'),
    files: Object.fromEntries(Object.entries(files).map(([file, hash]) => [file, hash.toLowerCase()])),
    at: new Date(at).toISOString(),
    by: typeof by === 'string' ? by : 'import',
    sessionId: typeof session === 'string' ? session : null,
  });
}

export function readChart(file: string, format: Format): StoredChart {
  const stat = statSync(file);
  if (!stat.isFile() || stat.size > MAX_BYTES) throw new Refusal('It is not a file of at most 1 MB.');
  return fromMarkdown(new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file)), format);
}

/** The key is a digest of the content, so a file's name shows whether it is whole. */
export function readOwnChart(file: string): StoredChart {
  const chart = readChart(file, 'turnwise');
  if (path.basename(file) === `${chart.key}.md`) return chart;
  throw new Refusal(`It was edited, cut short or copied: its content belongs in ${chart.key}.md.`);
}

const isTextMap = (value: unknown): value is Record<string, string> =>
  value instanceof Object && !Array.isArray(value) && Object.values(value).every((one) => typeof one === 'string');
