import { failed } from '../../../shared/checks';
import { fenced } from '../../base/markdown';
import { excerpt } from './excerpt';
import type { CheckedOutput } from './results';

/** For the output of all failures together. */
const MAX_OUTPUT = 12_000;

export function failuresText(results: CheckedOutput[]): string {
  const failures = results.filter(failed);
  const parts = failures.map(({ name, run, outcome, exitCode, durationMs, output }) => {
    const ending = exitCode === null ? 'did not exit by itself' : `exited with code ${exitCode}`;
    const how = outcome === 'timed-out' ? `timed out after ${Math.round(durationMs / 1000)} s` : ending;
    const shown = excerpt(output, MAX_OUTPUT / failures.length);
    return `Check "${name}": \`${run}\` ${how}${shown ? `:\n${fenced(shown)}` : ', and printed nothing.'}`;
  });
  return parts.join('\n\n');
}

export function failuresPrompt(failures: CheckedOutput[]): string {
  const names = failures.map(({ name }) => name).join(', ');
  return [
    `Fix the failing check${failures.length === 1 ? '' : 's'}: ${names}.`,
    failuresText(failures),
    'Fix the cause. Do not weaken, skip or delete a check or a test.',
  ].join('\n\n');
}
