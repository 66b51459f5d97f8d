import { toBytes, toText, type BytePath } from '../../base/byte-paths';
import type { Capture, Capturer } from '../capture/capturer';
import { historyHazard } from '../capture/history';
import { nestedHazard } from '../capture/nested';
import { listChanges } from '../diff/changes';
import { ObjectWriter } from '../objects/object-writer';
import { listedDirectories, readSnapshot, whyUnseen, writeSnapshot } from '../objects/snapshot';
import { exposedBy, withRestoredFiles } from './ignored-files';
import { JournalledRestore } from './journal';
import { restoreNotes } from './notes';
import { findObstacle } from './obstacles';
import { onlyCopyHazard } from './only-copy';
import { planRestore, type FileStep, type Plan, type PlanContext, type Reversal } from './plan';
import type { PreparedRestore, RestoreMove, RestoreOptions } from './restore';
import { stashHazard } from './stashes';

export interface RestoreContext extends PlanContext {
  capturer: Capturer;
  /** Shields a snapshot from garbage collection until it is kept. */
  handOut(snapshot: string): string;
}

type Stage = { move: RestoreMove; reversal: Reversal; plan: Plan };

/** Plans one folder's moves from a full `capture`, and makes every check that comes before the first write. */
export async function prepareRestore(
  context: RestoreContext,
  capture: Capture,
  moves: RestoreMove[],
  options: RestoreOptions,
): Promise<PreparedRestore> {
  const { root, objects, capturer } = context;
  const stages: Stage[] = [];
  let safety = capture.snapshot;
  for (const { pre, post } of moves.filter(({ oops }) => oops)) {
    const span = { safety: await readSnapshot(objects, pre), result: await readSnapshot(objects, post!) };
    safety = await withRestoredFiles(context, { ...span, now: safety });
  }
  let outcome = safety;
  for (const move of moves) {
    const pre = await readSnapshot(objects, move.pre);
    const post = move.post === null ? outcome : await readSnapshot(objects, move.post);
    const reversal = { ...move, pre, post, now: outcome };
    const plan = await planRestore(context, reversal, options.resolutions);
    if ('unmerged' in plan) return { status: 'conflict', files: plan.unmerged.map(toText), conflicts: plan.conflicts };
    stages.push({ move, reversal, plan });
    outcome = plan.result;
  }

  const steps = netSteps(stages);
  const notes = [...new Set(stages.flatMap(({ reversal, plan }) => restoreNotes(reversal, plan)))];
  const idle = {
    status: 'ready',
    notes,
    safety: context.handOut(capture.id),
    result: capture.id,
    write: null,
  } as const;
  if (steps.length === 0) return { ...idle, changes: [] };

  const obstacle = await findObstacle(root, steps);
  if (obstacle) return { status: 'refused', reason: obstacle, forceable: false };
  const hazard = options.force ? undefined : await findHazard(context, stages);
  if (hazard) return { status: 'refused', reason: hazard, forceable: true };
  // The safety snapshot has to know that these were absent, or an oops could not take them away again.
  const inIgnored = steps.map(({ path }) => path).filter((path) => whyUnseen(capture.snapshot, path));
  safety = { ...safety, known: new Set([...safety.known, ...inIgnored]) };
  const changes = await listChanges(objects, safety, outcome);
  if (options.dryRun) return { ...idle, changes };

  const targets = stages.map(({ reversal }) => reversal.pre);
  const exposed = await exposedBy(context, safety, targets, steps);
  const safetyId = context.handOut(await writeSnapshot(new ObjectWriter(objects), safety));
  const directories = {
    before: listedDirectories(safety),
    after: targets.flatMap(listedDirectories),
    steps: [...new Map(stages.flatMap(({ plan }) => plan.directories))],
  };
  return {
    ...idle,
    changes,
    safety: safetyId,
    result: context.handOut(await writeSnapshot(new ObjectWriter(objects), outcome)),
    async write(hooks, shared) {
      const entry = { id: options.id, root, safety: safetyId, steps, directories, shared };
      capturer.withhold(exposed);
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

async function findHazard(context: RestoreContext, stages: Stage[]) {
  const { root, objects, capturer } = context;
  const { git } = await capturer.openRepository();
  for (const { move, reversal, plan } of stages) {
    const { pre, post, now } = reversal;
    // Running a turn forwards takes nothing back, so only what has happened since its end counts.
    const end = move.forwards ? pre : post;
    const positions = { pre: pre.position, post: end.position, now: now.position };
    const between = [];
    for (const id of move.between ?? []) between.push(await readSnapshot(objects, id));
    const hazard =
      (await historyHazard(git, positions, plan.reversed)) ??
      (await nestedHazard(root, { pre, post: end, now }, plan.reversed)) ??
      (await onlyCopyHazard(objects, { pre, post: end, now }, plan.steps, (move.gone ?? []).map(toBytes))) ??
      (move.forwards || move.oops ? undefined : await stashHazard(context, { pre, between, now }, plan.steps));
    if (hazard) return hazard;
  }
  return undefined;
}
