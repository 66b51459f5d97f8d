/** Prints a row of the table, and fails the run if its target is missed. */
export function row(measure: string, baseline: string, result: string, target = '', met = true): void {
  console.log(`| ${measure} | ${baseline} | ${result} | ${target}${met ? '' : ', NOT MET'} |`);
  if (!met) process.exitCode = 1;
}

export const percentile95 = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length * 0.95)]!;
