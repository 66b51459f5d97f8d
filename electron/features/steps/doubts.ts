import type { CheckDoubt, Step } from '../../../shared/steps';

type Outline = Pick<Step, 'kind' | 'text' | 'outcome'>;

/** A command line's simple commands, each without the variables that it sets or the output that it redirects. */
const commandsOf = (line: string) =>
  line.split(/&&|\|\|?|[;\n()]/).map((one) =>
    one
      .replace(/\d?>[>&]?\s*\S+/g, '')
      .trim()
      .replace(/^(\w+=\S*\s+|timeout\s+\d\S*\s+|time\s+)+/, '')
      .replace(/\s+/g, ' '),
  );

/** With more arguments it still counts, as when an agent asks for less output. */
function runs(line: string, check: string) {
  const given = commandsOf(line);
  return commandsOf(check).every((wanted) => !wanted || given.some((one) => `${one} `.startsWith(`${wanted} `)));
}

/** The checks that the agent ran in a turn, and whose last run failed or came before its last edit. */
export function findDoubts(steps: Outline[], checks: { name: string; run: string }[]): CheckDoubt[] {
  const lastEdit = steps.findLastIndex(({ kind, outcome }) => kind === 'edit' && outcome === 'ok');
  return checks.flatMap(({ name: check, run }): CheckDoubt | [] => {
    const last = steps.findLastIndex(({ kind, text }) => kind === 'command' && runs(text, run));
    if (last < 0) return [];
    if (steps[last]!.outcome === 'failed') return { check, why: 'failed' };
    return last < lastEdit ? { check, why: 'edited-since' } : [];
  });
}
