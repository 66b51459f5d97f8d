import { changesAnything, type FileChange, type MergedPlace, type OtherChange } from '../../../../shared/snapshots';
import type { RestoreResult } from '../../../../shared/turns';
import { restoreSize, count, sourceList } from '../../../../shared/words';
import { Refusal } from '../../../base/refusal';
import { listEntry, print, say } from '../../common/output';
import type { GlobalOptions } from '../../common/target';

export type Planned = RestoreResult & { status: 'done' | 'preview' };

const MAX_PLACES = 20;

const ACTIONS: Record<FileChange['status'], string> = {
  added: 'create',
  deleted: 'delete',
  modified: 'change',
  renamed: 'rename',
};

const OTHER_ACTIONS: Record<OtherChange['kind'], (path: string) => string> = {
  added: (path) => `create  ${path}`,
  deleted: (path) => `delete  ${path}`,
  permissions: (path) => `change  ${path}  (permissions)`,
  attributes: (path) => `change  ${path}  (attributes)`,
  'hard-links': (path) => `change  ${path}  (hard links)`,
};

const HOW: Record<MergedPlace['how'], string> = {
  merged: 'merged with',
  kept: 'kept the work of',
  'taken-out': 'took out the work of',
  written: 'rewritten, over the work of',
};

function describePlace({ path, line, how, by, diff, laterLinesLost }: MergedPlace) {
  const lost = how === 'taken-out' && laterLinesLost > 0 ? ` (${count(laterLinesLost, 'line')})` : '';
  const heading = `  ${listEntry(path)}${line ? `:${line}` : ''}  ${HOW[how]} ${sourceList(by) || 'later changes'}${lost}`;
  // An agent's text is the one part of a result that nothing else shows beforehand.
  const written = how === 'written' && diff ? diff.trimEnd().split(/\r?\n/) : [];
  return [heading, ...written.map((text) => `    ${listEntry(text)}`)].join('\n');
}

/** Says where the result is not a plain merge, and what it leaves alone. */
export function sayRemarks({ places, brokenSyntax, notes }: Planned): void {
  if (places.length > 0) say('Where it meets later work:');
  for (const place of places.slice(0, MAX_PLACES)) say(describePlace(place));
  if (places.length > MAX_PLACES) say(`  and ${count(places.length - MAX_PLACES, 'more place')}, which --json lists`);
  for (const file of brokenSyntax) say(`Warning: this leaves a new syntax error in ${listEntry(file)}.`);
  notes.forEach(say);
}

export function reportPlanned(global: GlobalOptions, result: Planned): void {
  const { status, changes, otherChanges, restore } = result;
  const lines = changes.map((change) =>
    listEntry(`${ACTIONS[change.status]}  ${change.oldPath ? `${change.oldPath} -> ` : ''}${change.path}`),
  );
  const others = otherChanges.map(({ path, kind }) => OTHER_ACTIONS[kind](listEntry(path)));
  print(global, result, [...lines, ...others].join('\n'));
  if (!changesAnything(result)) say(nothingToChange(result));
  else if (status === 'preview') say(`This would touch ${restoreSize(result)}. Nothing was changed.`);
  else say(`${restore?.title}: ${restoreSize(result)}. \`turnwise oops\` reverses this.`);
  sayRemarks(result);
}

export const keepsLaterWork = ({ places }: Planned) => places.some(({ how }) => how === 'kept');

export const nothingToChange = (result: Planned) =>
  keepsLaterWork(result)
    ? 'Nothing to change: with the later work kept, the files stay as they are.'
    : 'Nothing to change: the files are already that way.';

export const refusalOf = ({ reason, forceable }: RestoreResult & { status: 'refused' }) =>
  new Refusal(forceable ? `${reason} Add --force to do it anyway.` : reason);
