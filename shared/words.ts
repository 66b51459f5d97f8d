import type { RestoreEffect, Source } from './snapshots';
import type { Dependents } from './turns';

export const count = (n: number, noun: string) => `${n.toLocaleString('en')} ${noun}${n === 1 ? '' : 's'}`;

/** "a, b and c". */
export const listAll = (items: string[]) => new Intl.ListFormat('en-GB').format(items);

/** "a, b and 3 more". */
export const listSome = (items: string[], most: number) =>
  items.slice(0, most).join(', ') + (items.length > most ? ` and ${items.length - most} more` : '');

/** "turn 9", or "turns 10 and 11". */
export const turnList = (turns: (number | string)[]) =>
  `${turns.length === 1 ? 'turn' : 'turns'} ${listAll(turns.map(String))}`;

export const shortened = (text: string, length: number) => (text.length > length ? `${text.slice(0, length)}…` : text);

export const codePointName = (character: string) =>
  `U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}`;

/** A path for a sentence, the rest of which a direction mark would turn round. */
export const inSentence = (path: string) => path.replace(/\p{Bidi_Control}/gu, (mark) => `[${codePointName(mark)}]`);

const OTHER_WORK = {
  outside: (n: number) => `edits outside a turn (${n > 0 ? `after turn ${n}` : 'before turn 1'})`,
  incoming: () => 'what came in by a pull, merge or rebase',
  restore: (n: number) => `restore ${n}`,
};

/** "turns 3 and 5 and restore 2". */
export function sourceList(sources: Source[]): string {
  const turns = sources.flatMap(({ kind, n }) => (kind === 'turn' ? n : []));
  const others = sources.flatMap(({ kind, n }) => (kind === 'turn' ? [] : OTHER_WORK[kind](n)));
  return listAll([...(turns.length > 0 ? [turnList(turns)] : []), ...new Set(others)]);
}

export const dependentList = ({ turns, outside }: Dependents) =>
  sourceList([...turns.map((n) => ({ kind: 'turn', n }) as const), ...outside]);

/** What a restore touches, as in "2 files and 1 folder". */
export function restoreSize({ changes, otherChanges }: Pick<RestoreEffect, 'changes' | 'otherChanges'>): string {
  const folders = otherChanges.filter(({ path }) => path.endsWith('/')).length;
  const files = changes.length + otherChanges.length - folders;
  return listAll([
    ...(files > 0 || !folders ? [count(files, 'file')] : []),
    ...(folders > 0 ? [count(folders, 'folder')] : []),
  ]);
}
