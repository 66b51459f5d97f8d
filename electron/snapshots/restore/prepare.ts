import type { MergedPlace } from '../../../shared/snapshots';
import { listPaths, toBytes, toText, type BytePath } from '../../base/byte-paths';
import type { Capture, Capturer } from '../capture/capturer';
import { historyHazard } from '../capture/history';
import { nestedHazard } from '../capture/nested';
import { listChanges } from '../diff/changes';
import { listOtherChanges } from '../diff/other-changes';
import { FolderHistory } from '../history/history';
import { ObjectWriter } from '../objects/object-writer';
import { listedDirectories, readSnapshot, whyUnseen, writeSnapshot } from '../objects/snapshot';
import { diffTrees, MODE } from '../objects/trees';
import { droppedRefHazard } from './dropped-refs';
import { withLinks } from './hard-links';
import { withRestoredFiles } from './ignored-files';
import { JournalledRestore } from './journal';
import { movedNotes } from './moved-notes';
import { keptMetadataNotes, linkNotes, restoreNotes } from './notes';
import { findObstacle } from './obstacles';
import { onlyCopyHazard } from './only-copy';
import { otherAuthorHazard, otherCheckoutHazard } from './other-authors';
import type { FileStep, PlanContext } from './plan';
import type { PreparedRestore, ReadyRestore, RestoreMove, RestoreOptions } from './restore';
import { planMove, type Stage } from './stages';

export interface RestoreContext extends PlanContext {
  capturer: Capturer;
  isExtra: boolean;
  /** Shields a snapshot from garbage collection until it is kept. */
  handOut(snapshot: string): string;
}

/** Plans one folder's moves, and makes every check that comes before the first write. */
export async function prepareRestore(
  context: RestoreContext,
  moves: RestoreMove[],
  options: RestoreOptions,
): Promise<PreparedRestore> {
  const { objects, capturer } = context;
  // Going back reads the whole folder. Other moves need be sure only of the paths that they read and write.
  if (moves.some(({ post }) => post === null)) return planFrom(context, await capturer.capture('full'), moves, options);
  const verified = new Set<BytePath>();
  let paths: BytePath[] = [];
  for (const { pre, post } of moves) {
    const [before, after] = [await readSnapshot(objects, pre), await readSnapshot(objects, post!)];
    paths = paths.concat((await diffTrees(objects, after.files, before.files)).map(({ path }) => path));
  }
  for (let last: { captured: string; prepared: PreparedRestore } | undefined; ;) {
    for (const path of paths) verified.add(path);
    capturer.recheck(paths);
    const capture = await capturer.capture('ordinary');
    if (capture.id === last?.captured) return last.prepared;
    const prepared = await planFrom(context, capture, moves, options);
    last = { captured: capture.id, prepared };
    // A rename can lead to other paths.
    const written =
      prepared.status === 'ready' ? prepared.changes.flatMap(({ path, oldPath }) => [path, oldPath ?? path]) : [];
    const reached = prepared.status === 'conflict' ? prepared.files : written;
    paths = reached.map(toBytes).filter((path) => !verified.has(path));
    if (paths.length === 0) return prepared;
  }
}

async function planFrom(
  context: RestoreContext,
  capture: Capture,
  moves: RestoreMove[],
  options: RestoreOptions,
): Promise<PreparedRestore> {
  const { root, objects } = context;
  const stages: Stage[] = [];
  let safety = capture.snapshot;
  for (const { pre, post } of moves.filter(({ oops }) => oops)) {
    const span = { safety: await readSnapshot(objects, pre), result: await readSnapshot(objects, post!) };
    safety = await withRestoredFiles(context, { ...span, now: safety });
  }
  const folder = { root, isExtra: context.isExtra };
  const history = new FolderHistory(objects, folder, options.history, capture.id);
  let outcome = safety;
  for (const move of moves) {
    const stage = await planMove(context, history, move, outcome, options);
    if ('unmerged' in stage)
      return { status: 'conflict', files: stage.unmerged.map(toText), conflicts: stage.conflicts, texts: stage.texts };
    stages.push(stage);
    outcome = stage.plan.result;
  }

  const steps = await withLinks(context, [safety, outcome], netSteps(stages));
  const otherChanges = await listOtherChanges(objects, context.permissions, [safety, outcome]);
  const idle = {
    status: 'ready',
    otherChanges,
    notes: [
      ...(await movedNotes(objects, history, stages)),
      ...new Set(stages.flatMap(restoreNotes)),
      ...linkNotes(root, steps),
      ...(await keptMetadataNotes(context, stages)),
    ],
    places: stages.flatMap(({ plan }) => plan.places),
    brokenSyntax: [...new Set(stages.flatMap(({ plan }) => plan.brokenSyntax))],
    safety: context.handOut(capture.id),
    result: capture.id,
    write: null,
  } satisfies Partial<ReadyRestore>;
  if (steps.length + otherChanges.length === 0) return { ...idle, changes: [] };

  const directorySteps = [...new Map(stages.flatMap(({ plan }) => plan.directories))];
  const obstacle = await findObstacle(root, steps, directorySteps);
  if (obstacle) return { status: 'refused', reason: obstacle, forceable: false };
  const hazard = options.force ? undefined : await findHazard(context, history, stages);
  if (hazard) return { status: 'refused', reason: hazard, forceable: true };
  // The safety snapshot has to know that these were absent, or an oops could not take them away again.
  const inIgnored = steps.map(({ path }) => path).filter((path) => whyUnseen(capture.snapshot, path));
  safety = { ...safety, known: new Set([...safety.known, ...inIgnored]) };
  const changes = await listChanges(objects, safety, outcome);
  const result = context.handOut(await writeSnapshot(new ObjectWriter(objects), outcome));
  if (options.dryRun) return { ...idle, changes, result };

  const targets = stages.map(({ reversal }) => reversal.pre);
  const safetyId = context.handOut(await writeSnapshot(new ObjectWriter(objects), safety));
  const directories = {
    before: listedDirectories(safety),
    after: [outcome, ...targets].flatMap(listedDirectories),
    attributes: {
      before: [...safety.directoryAttributes],
      after: targets.flatMap(({ directoryAttributes }) => [...directoryAttributes]),
      steps: [...new Map(stages.flatMap(({ plan }) => plan.directoryAttributes))],
      usualBits: context.permissions.bits(MODE.tree, undefined),
    },
    steps: directorySteps,
  };
  return {
    ...idle,
    changes,
    safety: safetyId,
    result,
    async write(hooks, shared) {
      const entry = { id: options.id, root, safety: safetyId, steps, directories, shared };
      await JournalledRestore.create(objects, entry).run(hooks);
    },
  };
}

/** Each path goes straight from what it is before the first move to what it is after the last. */
function netSteps(stages: Stage[]): FileStep[] {
  const steps = new Map<BytePath, FileStep>();
  for (const step of stages.flatMap(({ plan }) => plan.steps)) {
    steps.set(step.path, { ...step, before: (steps.get(step.path) ?? step).before });
  }
  return [...steps.values()].filter(({ before, after }) => JSON.stringify(before) !== JSON.stringify(after));
}

function takesOutIncoming(places: MergedPlace[]): string | undefined {
  const paths = places.flatMap(({ path, how, by }) =>
    how === 'taken-out' && by.some(({ kind }) => kind === 'incoming') ? toBytes(path) : [],
  );
  if (paths.length === 0) return undefined;
  return `This restore takes out lines of ${listPaths([...new Set(paths)])} that came in by a pull, merge or rebase. Landing it would revert other people's work.`;
}

async function findHazard(context: RestoreContext, history: FolderHistory, stages: Stage[]) {
  const { root, objects, capturer } = context;
  const { git } = await capturer.openRepository();
  for (const stage of stages) {
    const { move, reversal, plan } = stage;
    const { pre, post, now } = reversal;
    // Running a turn forwards takes nothing back, so only what has happened since its end counts.
    const end = move.forwards ? pre : post;
    const [first, last] = move.foreign ? [now, now] : [pre, end];
    const positions = { pre: first.position, post: last.position, now: now.position };
    const between = [];
    for (const id of move.between ?? []) between.push(await readSnapshot(objects, id));
    const hazard =
      (await historyHazard(
        git,
        positions,
        plan.reversed,
        move.post === null ? undefined : { since: move.startedAt },
      )) ??
      (move.post === null ? await otherAuthorHazard(git, objects, history, stage) : undefined) ??
      (await otherCheckoutHazard(objects, history, stage)) ??
      takesOutIncoming(plan.places) ??
      (await nestedHazard(root, { pre, post: end, now }, plan.reversed)) ??
      (await onlyCopyHazard(context, { pre, post: end, now }, plan.steps, move)) ??
      (move.forwards || move.oops
        ? undefined
        : await droppedRefHazard(context, { pre, post, between, now }, plan.steps, move));
    if (hazard) return hazard;
  }
  return undefined;
}
