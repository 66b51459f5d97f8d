import type { FileChange, FileDiff } from '../../../shared/snapshots';
import { shortened } from '../../../shared/words';

const MAX_NAMED_FILES = 300;
const MAX_LINE_LENGTH = 1000;
/** More changed lines than could fit, so only the opening of such a diff is read. */
const LONG_DIFF = 10_000;
const CONTEXT = 5;

interface Texts {
  diff(before: string | null, after: string | null, whole: boolean, file: string): Promise<FileDiff>;
}

interface Limits {
  characters: number;
  files: number;
}

interface Section {
  change: FileChange;
  body: string;
  cut: boolean;
}

/** The changes as text with line numbers to cite, and the files that it does not show in full. */
export async function boundedDiff(texts: Texts, changes: FileChange[], limits: Limits, signal: AbortSignal) {
  const sections: Section[] = [];
  for (const change of changes.slice(0, limits.files)) {
    signal.throwIfAborted();
    sections.push(await readSection(texts, change, limits.characters));
  }
  shareRoom(sections, limits.characters);
  const unshown = changes.slice(limits.files).map(({ path }) => path);
  const parts = sections.map(
    ({ change, body, cut }) => `${heading(change)}\n${body}${cut ? '[not shown in full]\n' : ''}`,
  );
  if (unshown.length > 0) {
    const names = [...unshown.slice(0, MAX_NAMED_FILES), ...(unshown.length > MAX_NAMED_FILES ? ['and others'] : [])];
    parts.push(`=== ${unshown.length} more changed files are not shown: ${names.join(', ')}\n`);
  }
  return {
    text: parts.join('\n'),
    cut: [...sections.filter(({ cut }) => cut).map(({ change }) => change.path), ...unshown],
  };
}

/** Short diffs stay whole and long ones share what is left, so that one generated file crowds out nothing. */
function shareRoom(sections: Section[], room: number) {
  for (const [index, section] of sections.toSorted((a, b) => a.body.length - b.body.length).entries()) {
    const share = Math.floor(room / (sections.length - index));
    if (section.body.length > share) {
      section.body = section.body.slice(0, section.body.lastIndexOf('\n', share) + 1);
      section.cut = true;
    }
    room -= section.body.length;
  }
}

function heading({ path, oldPath, status, added, removed, before, after }: FileChange) {
  const mode = before && after && before.mode !== after.mode ? `, mode ${before.mode} to ${after.mode}` : '';
  return `=== ${path} (${oldPath ? `renamed from ${oldPath}` : status}, +${added} -${removed}${mode})`;
}

async function readSection(texts: Texts, change: FileChange, room: number): Promise<Section> {
  const [before = null, after = null] = [change.before?.blob, change.after?.blob];
  if (before === after) return { change, body: '', cut: false };
  const diff = await texts.diff(before, after, change.added + change.removed < LONG_DIFF, change.path);
  if (diff.kind === 'binary') return { change, body: '[binary]\n', cut: false };
  if (diff.kind !== 'text') return { change, body: '', cut: true };
  const recoded = diff.encodings.length > 1 ? `[encoding changed from ${diff.encodings.join(' to ')}]\n` : '';
  const section = { change, body: recoded, cut: diff.partial };
  for (const line of numberedLines(diff)) {
    section.cut ||= line.length > MAX_LINE_LENGTH;
    section.body += `${shortened(line, MAX_LINE_LENGTH)}\n`;
    if (section.body.length > room) return { ...section, cut: true };
  }
  return section;
}

const linesOf = (text: string) => (text ? text.replace(/\r?\n$/, '').split(/\r?\n/) : []);

function* numberedLines(diff: Extract<FileDiff, { kind: 'text' }>) {
  const [before, after] = [linesOf(diff.before), linesOf(diff.after)];
  const run = (sign: string, lines: string[], start: number, end: number) =>
    lines.slice(start, end).map((line, index) => `${sign}${start + index + 1}| ${line}`);
  let reached = 0;
  for (const [index, { oldStart, oldLines, newStart, newLines }] of diff.hunks.entries()) {
    const from = Math.max(reached, newStart - CONTEXT);
    const end = newStart + newLines;
    if (from > reached) yield '…';
    reached = Math.min(end + CONTEXT, diff.hunks[index + 1]?.newStart ?? Infinity);
    yield* run(' ', after, from, newStart);
    yield* run('-', before, oldStart, oldStart + oldLines);
    yield* run('+', after, newStart, end);
    yield* run(' ', after, end, reached);
  }
}
