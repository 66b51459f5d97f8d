import type { TurnKey } from '../../../../shared/turns';
import { turnList } from '../../../../shared/words';
import { listPaths, type BytePath } from '../../../base/byte-paths';
import { Refusal } from '../../../base/refusal';
import { CleanFilter } from './clean-filter';
import type { LandingContext } from '../work/context';
import type { LandingRow } from '../work/rows';
import type { SessionWork } from '../work/session-work';
import { withGaps } from '../repository/settled-parts';
import { listSteps } from '../work/steps';
import { findSurvivingEdits } from './surviving-edits';
import { editTree, listTree, mergeFile, same, type Files, type Merged, type Version } from '../repository/trees';

/** Null stands for edits outside a turn. */
type Authors = Map<BytePath, Set<TurnKey | null>>;

const note = (authors: Authors, file: BytePath, turn: TurnKey | null) =>
  authors.set(file, (authors.get(file) ?? new Set()).add(turn));
const turnsIn = (authors: Authors, file: BytePath) => [...(authors.get(file) ?? [])].filter((n) => n !== null);

/**
 * Plays the chosen turns onto `shared`. Lines that were in conflict with what came in fit nowhere, so they go as they
 * were resolved, with the turns that changed them.
 */
export async function withTurns(
  { git, session, present }: LandingContext,
  { spans }: SessionWork,
  turns: TurnKey[],
  { shared, work, merge, last }: { shared: string; work: string; merge: Merged | null; last: LandingRow | undefined },
): Promise<string> {
  if (!spans) {
    const lack = present ? 'snapshots, which have expired' : 'worktree, which resuming brings back';
    throw new Refusal(`Choosing turns needs the session's ${lack}. Its files can still be chosen.`);
  }
  const store = await session.store();
  const steps = await listSteps(store, spans, last);
  const unknown = turns.filter((n) => !steps.some(({ turn, lands }) => turn === n && lands));
  if (unknown.length > 0)
    throw new Refusal(`There is nothing to land of ${turnList(unknown)}: undone, landed or unknown.`);

  const [common, now] = await Promise.all([listTree(git, shared), listTree(git, work)]);
  const changes = steps.flatMap((step) => step.changes);
  const filter = await CleanFilter.for(git, store, changes, { now, common, result: now });
  filter.know([now, common]);

  const gaps: Files = merge ? await withGaps(git, merge) : new Map();
  const [ofAll, ofChosen]: [Files, Files] = [new Map(gaps), new Map(gaps)];
  const versionIn = (files: Files, file: BytePath) => (files.has(file) ? files : common).get(file) ?? null;
  const [passedOver, disputed]: [Authors, Authors] = [new Map(), new Map()];
  const take = async (turn: TurnKey, file: BytePath, after: Version) => {
    const next = await mergeFile(git, versionIn(ofAll, file), versionIn(ofChosen, file), after);
    if (next === undefined) throw buildsOn(turn, file, turnsIn(passedOver, file));
    ofChosen.set(file, next);
  };

  for (const { step, edits } of await findSurvivingEdits(git, filter, steps, now)) {
    for (const { path: file, before, after } of edits) {
      const current = versionIn(ofAll, file);
      let next = await mergeFile(git, before, current, after);
      if (next === undefined) {
        note(disputed, file, step.turn);
        next = (await mergeFile(git, before, current, after, 'ours')) ?? current;
      }
      if (same(current, next)) continue;
      if (step.turn && turns.includes(step.turn)) await take(step.turn, file, next);
      else note(passedOver, file, step.turn);
      ofAll.set(file, next);
    }
  }

  for (const file of new Set([...gaps.keys(), ...disputed.keys()])) {
    const [authors, resolved] = [turnsIn(disputed, file), now.get(file) ?? null];
    const turn = authors.find((n) => turns.includes(n)) ?? (gaps.has(file) ? turns[0] : undefined);
    if (!turn || same(versionIn(ofAll, file), resolved)) continue;
    const lacking = authors.filter((n) => !turns.includes(n));
    if (lacking.length > 0) {
      throw new Refusal(
        `Turn ${turn} cannot land without ${turnList(lacking)}, which changed lines that were in conflict in ${listPaths([file])}.`,
      );
    }
    await take(turn, file, resolved);
  }
  return editTree(git, shared, ofChosen);
}

function buildsOn(turn: TurnKey, file: BytePath, others: TurnKey[]) {
  const what = others.length > 0 ? turnList(others) : 'edits outside a turn';
  return new Refusal(`Turn ${turn} builds on ${what} in ${listPaths([file])}, and cannot land without that.`);
}
