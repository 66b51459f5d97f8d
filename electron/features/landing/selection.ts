import type { LandRequest } from '../../../shared/landing';
import type { TurnKey } from '../../../shared/turns';
import { turnList } from '../../../shared/words';
import { listPaths, toBytes, withSlash, type BytePath } from '../../base/byte-paths';
import { Refusal } from '../../base/refusal';
import type { UserGit } from '../../git';
import type { LandingContext } from './context';
import type { MergeBase } from './merge-base';
import { replay } from './replay';
import type { SessionWork } from './session-work';
import { listSteps } from './steps';
import { diffTrees, editTree, listFiles, listTree, mergeFile, mergeTrees, type Files } from './trees';

/** All that the session has from the base and from its pushed branch. What differs from that is its to land. */
export async function sharedTree(git: UserGit, ofBase: MergeBase, ofPushed: MergeBase | null): Promise<string> {
  if (!ofPushed) return ofBase.common;
  const [older = ofBase.fork] = await git.lines(['merge-base', ofBase.fork, ofPushed.fork], { expect: [0, 1] });
  const { tree, conflicts } = await mergeTrees(git, older, ofPushed.common, ofBase.common);
  // How the session has settled a conflict between the two is its own work.
  const pushed = conflicts.length > 0 ? await listTree(git, ofPushed.common) : null;
  return editTree(git, tree, new Map(conflicts.map((file) => [file, pushed?.get(file) ?? null])));
}

interface Trees {
  shared: string;
  work: string;
}

/** The worktree as it would be with only the chosen files or turns. */
export async function selectedTree(
  context: LandingContext,
  sessionWork: SessionWork,
  { only, turns }: Pick<LandRequest, 'only' | 'turns'>,
  trees: Trees & Pick<MergeBase, 'last'>,
): Promise<string> {
  const work = turns ? await withTurns(context, sessionWork, turns, trees) : trees.work;
  return only ? withPaths(context.git, only, { ...trees, work }) : work;
}

/** Either name of a renamed file takes the whole rename. */
async function withPaths(git: UserGit, only: string[], { shared, work }: Trees) {
  const wanted = only.map((one) => toBytes(one.replace(/\/+$/, '')));
  const covers = (top: BytePath, file: BytePath) => !top || file === top || file.startsWith(withSlash(top));
  const changes = (await listFiles(git, shared, work)).map(({ path, oldPath }) => [path, oldPath ?? path].map(toBytes));
  const unknown = wanted.filter((top) => !changes.flat().some((file) => covers(top, file)));
  if (unknown.length > 0) throw new Refusal(`The session has no changes to land in ${listPaths(unknown)}.`);
  const exact = new Set(wanted);
  const isChosen = (file: BytePath) => exact.has(file) || wanted.some((top) => covers(top, file));
  const chosen = new Set(changes.filter((names) => names.some(isChosen)).flat());
  const edits = (await diffTrees(git, shared, work)).filter(({ path }) => chosen.has(path));
  return editTree(git, shared, new Map(edits.map(({ path, after }) => [path, after])));
}

async function withTurns(
  { git, session, present }: LandingContext,
  { spans }: SessionWork,
  turns: TurnKey[],
  { shared, work, last }: Trees & Pick<MergeBase, 'last'>,
) {
  if (!spans) {
    const lack = present ? 'snapshots, which have expired' : 'worktree, which resuming brings back';
    throw new Refusal(`Choosing turns needs the session's ${lack}. Its files can still be chosen.`);
  }
  const store = await session.store();
  const steps = await listSteps(store, spans, last);
  const unknown = turns.filter((n) => !steps.some(({ turn, lands }) => turn === n && lands));
  if (unknown.length > 0)
    throw new Refusal(`There is nothing to land of ${turnList(unknown)}: undone, landed or unknown.`);

  const all = await listTree(git, shared);
  const files: Files = new Map();
  const passedOver = new Map<BytePath, Set<TurnKey | null>>();
  for (const { step, ...slice } of await replay(git, store, steps, {
    work,
    common: shared,
    tip: shared,
    result: work,
  })) {
    for (const [file, after] of slice.files) {
      if (!step?.turn || !turns.includes(step.turn)) {
        passedOver.set(file, (passedOver.get(file) ?? new Set()).add(step?.turn ?? null));
        continue;
      }
      const next = await mergeFile(git, slice.before.get(file) ?? null, all.get(file) ?? null, after);
      if (next === undefined) throw buildsOn(step.turn, file, [...(passedOver.get(file) ?? [])]);
      for (const map of [all, files]) map.set(file, next);
    }
  }
  return editTree(git, shared, files);
}

function buildsOn(turn: TurnKey, file: BytePath, others: (TurnKey | null)[]) {
  const turns = others.filter((n) => n !== null);
  const what = turns.length > 0 ? turnList(turns) : 'edits outside a turn';
  return new Refusal(`Turn ${turn} builds on ${what} in ${listPaths([file])}, and cannot land without that.`);
}
