import { onDisk, statOf, type BytePath } from '../../base/byte-paths';
import { MODE } from '../objects/trees';
import type { FileStep } from './plan';

/** The steps that replace a file with several names, grouped by that file and by what it becomes. */
export function linkedSteps(root: string, steps: FileStep[]): { names: number; steps: FileStep[] }[] {
  const groups = new Map<string, { names: number; steps: FileStep[] }>();
  for (const step of steps) {
    const stats = step.before && step.after && step.after.mode !== MODE.link && statOf(onDisk(root, step.path));
    if (!stats || !stats.isFile() || stats.nlink < 2) continue;
    const key = JSON.stringify([stats.dev, stats.ino, step.after]);
    if (!groups.has(key)) groups.set(key, { names: stats.nlink, steps: [] });
    groups.get(key)?.steps.push(step);
  }
  return [...groups.values()];
}

/** The paths that the steps part from some of their hard links. */
export const losingLinks = (root: string, steps: FileStep[]): BytePath[] =>
  linkedSteps(root, steps).flatMap((group) =>
    group.steps.length < group.names ? group.steps.map(({ path }) => path) : [],
  );
