import { figure, median } from './figures';
import type { Times } from './subject';

const speedUp = ({ recipe, turnwise }: Times) => recipe / turnwise;

/** Runs the measures in turn, round after round, so that other load on the machine falls on all alike. */
export async function medians<Name extends string>(rounds: number, measures: Record<Name, () => Promise<Times>>) {
  const all = Object.entries<() => Promise<Times>>(measures).map(([name, run]) => ({
    name,
    run,
    times: [] as Times[],
  }));
  for (let round = 0; round < rounds; round++) for (const { run, times } of all) times.push(await run());
  const middle = (times: Times[]): Times => ({
    recipe: median(times.map(({ recipe }) => recipe)),
    turnwise: median(times.map(({ turnwise }) => turnwise)),
  });
  return Object.fromEntries(all.map(({ name, times }) => [name, middle(times)])) as Record<Name, Times>;
}

export function row(measure: string, recipe: string, turnwise: string, result: string, target: string, met: boolean) {
  console.log(`| ${measure} | ${recipe} | ${turnwise} | ${result} | ${target}${met ? '' : ', NOT MET'} |`);
  if (!met) process.exitCode = 1;
}

export function speedRow(measure: string, times: Times, target: number) {
  const [recipe, turnwise] = [`${figure(times.recipe)} ms`, `${figure(times.turnwise)} ms`];
  row(
    measure,
    recipe,
    turnwise,
    `${figure(speedUp(times))}× the speed`,
    `at least ${target}×`,
    speedUp(times) >= target,
  );
}
