import type { LandedFile } from '../../../../shared/landing';
import { count, turnList } from '../../../../shared/words';
import { listPaths, toText } from '../../../base/byte-paths';
import type { Edit } from '../../../git';
import type { LandingContext } from '../work/context';
import type { mergeWork } from './merge-work';
import { landedBefore } from './plan-facts';

interface Lands {
  files: LandedFile[];
  edits: Edit[];
  /** Commits that come along, and that the plan does not list. */
  unnamed: string[];
  /** Whether a push would publish commits that are not the session's. */
  publishes: boolean;
}

/** What a preview says about a landing that needs no decision. */
export async function planNotes(
  context: LandingContext,
  { destination: { into, base, push }, onto, work, lost }: Awaited<ReturnType<typeof mergeWork>>,
  { files, edits, unnamed, publishes }: Lands,
): Promise<string[]> {
  const notes = push ? [] : [...(await landedBefore(context, into, onto.last, edits))];
  for (const { subject } of files.length > 0 ? onto.reverted : [])
    notes.push(`${onto.name} has reverted the landing “${subject}”, so that work lands again.`);
  for (const { turns, sessionName } of onto.through)
    notes.push(`“${sessionName}” has already landed ${turnList(turns)}, which this session shares with it.`);
  for (const name of new Set(onto.picked.map(({ sessionName }) => sessionName))) {
    const turns = onto.picked.flatMap(({ sessionName, turn }) => (sessionName === name ? turn : []));
    notes.push(`“${name}” has already landed ${turnList(turns)}, which it brought over.`);
  }
  if (lost)
    notes.push(`A force-push took ${count(lost, 'commit')} off ${onto.name}. What it removed is not pushed again.`);
  if (unnamed.length > 0) {
    const source =
      unnamed[0] === context.session.row.baseCommit ? 'from before the session' : 'from outside the session';
    notes.push(`This includes ${count(unnamed.length, 'commit')} ${source} that ${base.name} lacks.`);
  }
  if (push && base === into && publishes) notes.push(`${push.base.remote} has no branch ${push.base.branch}.`);
  const nested = work.nested.filter((folder) => files.some(({ path }) => path.startsWith(`${toText(folder)}/`)));
  if (nested.length > 0) {
    notes.push(
      `The files of ${listPaths(nested)} land as plain files. The repository in there, with its history, does not.`,
    );
  }
  return notes;
}
