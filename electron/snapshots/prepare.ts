import type { Capture, Capturer } from './capturer';
import { listChanges } from './changes';
import { historyHazard } from './history';
import { JournalledRestore } from './journal';
import { nestedHazard } from './nested';
import { restoreNotes } from './notes';
import { ObjectWriter } from './object-writer';
import { findObstacle } from './obstacles';
import { onlyCopyHazard } from './only-copy';
import { toText, type BytePath } from './paths';
import { planRestore, type Context, type Plan, type Reversal, type Step } from './plan';
import type { Move, Prepared, RestoreOptions } from './restore';
import { listedDirectories, readSnapshot, whyUnseen, writeSnapshot } from './snapshot';

export interface Workbench extends Context {
  capturer: Capturer;
  /** Shields a snapshot from garbage collection until it is kept. */
  handOut(snapshot: string): string;
}

type Stage = { move: Move; reversal: Reversal; plan: Plan };

/** Plans one folder's moves from its `safety` snapshot, and makes every check that comes before the first write. */
export async function prepareRestore(
  bench: Workbench,
  safety: Capture,
  moves: Move[],
  options: RestoreOptions,
): Promise<Prepared> {
  const { root, objects, capturer } = bench;
  const stages: Stage[] = [];
  let outcome = safety.snapshot;
  for (const move of moves) {
    const pre = await readSnapshot(objects, move.pre);
    const reversal = {
      ...move,
      pre,
      post: move.post === null ? outcome : await readSnapshot(objects, move.post),
      now: outcome,
    };
    const plan = await planRestore(bench, reversal, options.resolutions);
    if ('unmerged' in plan) return { status: 'conflict', files: plan.unmerged.map(toText), conflicts: plan.conflicts };
    stages.push({ move, reversal, plan });
    outcome = plan.result;
  }

  const steps = netSteps(stages);
  const notes = [...new Set(stages.flatMap(({ reversal, plan }) => restoreNotes(reversal, plan)))];
  const idle = { status: 'ready', notes, safety: bench.handOut(safety.id), result: safety.id, write: null } as const;
  if (steps.length === 0) return { ...idle, changes: [] };

  const obstacle = await findObstacle(root, steps);
  if (obstacle) return { status: 'refused', reason: obstacle, forceable: false };
  const hazard = options.force ? undefined : await findHazard(bench, stages);
  if (hazard) return { status: 'refused', reason: hazard, forceable: true };
  const changes = await listChanges(objects, safety.snapshot, outcome);
  if (options.dryRun) return { ...idle, changes };

  const written = steps.filter(({ after }) => after).map(({ path }) => path);
  const inIgnored = written.filter((path) => whyUnseen(safety.snapshot, path));
  if (inIgnored.length > 0) {
    // The safety snapshot has to know that these were absent, or an oops could not take them away again.
    capturer.include(inIgnored);
    const closer = await capturer.capture('ordinary');
    if (closer.id !== safety.id) return prepareRestore(bench, closer, moves, options);
  }

  const directories = {
    before: listedDirectories(safety.snapshot),
    after: stages.flatMap(({ reversal }) => listedDirectories(reversal.pre)),
  };
  return {
    ...idle,
    changes,
    result: bench.handOut(await writeSnapshot(new ObjectWriter(objects), outcome)),
    async write(hooks, shared) {
      const entry = { id: options.id, root, safety: safety.id, steps, directories, shared };
      await JournalledRestore.create(objects, entry).run(hooks);
      capturer.include(written);
    },
  };
}

/** Each path goes straight from what it is before the first move to what it is after the last. */
function netSteps(stages: Stage[]): Step[] {
  const steps = new Map<BytePath, Step>();
  for (const step of stages.flatMap(({ plan }) => plan.steps)) {
    steps.set(step.path, { ...step, before: (steps.get(step.path) ?? step).before });
  }
  return [...steps.values()].filter(({ before, after }) => JSON.stringify(before) !== JSON.stringify(after));
}

async function findHazard({ root, objects, capturer }: Workbench, stages: Stage[]) {
  const { git } = await capturer.openRepository();
  for (const { move, reversal, plan } of stages) {
    const { pre, post, now } = reversal;
    // Running a turn forwards takes nothing back, so only what has happened since its end counts.
    const end = move.forwards ? pre : post;
    const positions = { pre: pre.position, post: end.position, now: now.position };
    const hazard =
      (await historyHazard(git, positions, plan.reversed)) ??
      (await nestedHazard(root, { pre, post: end, now }, plan.reversed)) ??
      (await onlyCopyHazard(objects, pre, end, plan.steps));
    if (hazard) return hazard;
  }
  return undefined;
}
