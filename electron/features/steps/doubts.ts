import type { CheckDoubt, Step } from '../../../shared/steps';
import { exitsAsCheck, runsCheck } from './command-line';

type Outline = Pick<Step, 'kind' | 'text' | 'outcome'>;

/** The checks that the agent ran in a turn, and whose last run failed, came before its last edit or shows no result. */
export function findDoubts(steps: Outline[], checks: { name: string; run: string }[]): CheckDoubt[] {
  const lastEdit = steps.findLastIndex(({ kind, outcome }) => kind === 'edit' && outcome === 'ok');
  return checks.flatMap(({ name: check, run }): CheckDoubt | [] => {
    const last = steps.findLastIndex(({ kind, text }) => kind === 'command' && runsCheck(text, run));
    if (last < 0) return [];
    const step = steps[last]!;
    const outcome = exitsAsCheck(step.text, run) ? step.outcome : 'unknown';
    if (outcome === 'failed') return { check, why: 'failed' };
    if (last < lastEdit) return { check, why: 'edited-since' };
    return outcome === 'unknown' ? { check, why: 'no-result' } : [];
  });
}
