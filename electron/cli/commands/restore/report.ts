import type { FileChange, MergedPlace } from '../../../../shared/snapshots';
import type { RestoreResult } from '../../../../shared/turns';
import { count, sourceList } from '../../../../shared/words';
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
  const { status, changes, restore } = result;
  const lines = changes.map((change) =>
    listEntry(`${ACTIONS[change.status]}  ${change.oldPath ? `${change.oldPath} -> ` : ''}${change.path}`),
  );
  print(global, result, lines.join('\n'));
  if (changes.length === 0) say(nothingToChange(result));
  else if (status === 'preview') say(`This would touch ${count(changes.length, 'file')}. Nothing was changed.`);
  else say(`${restore?.title}: ${count(changes.length, 'file')}. \`turnwise oops\` reverses this.`);
  sayRemarks(result);
}

export const keepsLaterWork = ({ places }: Planned) => places.some(({ how }) => how === 'kept');

export const nothingToChange = (result: Planned) =>
  keepsLaterWork(result)
    ? 'Nothing to change: with the later work kept, the files stay as they are.'
    : 'Nothing to change: the files are already that way.';

export const refusalOf = ({ reason, forceable }: RestoreResult & { status: 'refused' }) =>
  new Refusal(forceable ? `${reason} Add --force to do it anyway.` : reason);
