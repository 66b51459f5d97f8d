import type { Cause, Finding } from '../../../shared/bisect';
import type { Check } from '../../../shared/checks';
import { Refusal } from '../../refusal';
import type { Context } from '../../sessions/context';
import type { Session } from '../../sessions/session';
import { runCheck } from '../run-check';
import { CheckHistory } from './history';
import { Scratch } from './scratch';
import { search } from './search';
import { sentenceOf } from './wording';

const PASSES_WITHOUT = { passes: true, fails: false, 'already-undone': false, conflicts: null, unknown: null };

interface Request {
  check: Check;
  signal: AbortSignal;
  report: (text: string) => void;
}

/** Searches one check's history. `content` stands for the files of which the finding speaks. */
export async function findCause(context: Context, session: Session, { check, signal, report }: Request) {
  const store = await session.store();
  const { id, cwd, projectId } = session.row;
  const history = await CheckHistory.read(session, store, check);
  const { steps, results, present } = history;
  if (steps.length === 0) throw new Refusal('This session has no snapshot yet.');
  // The folder may move on meanwhile, and only its newest state has a name.
  await store.keep(id, 'bisect/present', present.snapshot);

  const undone = new Map<string, { snapshot: string; what: string }>();
  const outputs = new Map<string, string>();
  let scratch = null as Scratch | null;

  async function passes(content: string) {
    const step = steps.findLast((one) => one.content === content);
    const { snapshot, what } = undone.get(content) ?? { snapshot: step!.snapshot, what: history.describe(content) };
    if (!scratch) report('Copying the files to a scratch folder');
    scratch ??= await Scratch.create(context.data, {
      store,
      cwd,
      present: present.snapshot,
      signal,
      checks: session.verifier.checks.results.rows,
    });
    await scratch.show(snapshot);
    if (!context.configs.trustedChecks(projectId).some(({ run }) => run === check.run)) {
      throw new Refusal(`The command of "${check.name}" changed during the search.`);
    }
    report(`Run ${outputs.size + 1}: ${what}`);
    const env = scratch.environment(await session.environment());
    const { outcome, output } = await runCheck(check, { cwd: scratch.root, env, signal });
    outputs.set(content, output);
    return outcome === 'passed';
  }

  async function without(step: number) {
    const { from, to, author } = steps[step]!.span!;
    const snapshot = await store.reversed(cwd, { pre: from, post: to }, present.snapshot);
    if (!snapshot) return null;
    await store.keep(id, 'bisect/without', snapshot);
    // Extra folders stay as they are.
    const content = [await store.content(snapshot), ...present.content.split(' ').slice(1)].join(' ');
    undone.set(content, { snapshot, what: `the present files without turn ${author}` });
    return content;
  }

  function outputOf(content: string) {
    const recorded = results.get(content);
    return outputs.get(content) ?? (recorded ? session.verifier.checks.result(recorded.n).output : '');
  }

  async function conclude(): Promise<[found: Cause, shown: string]> {
    const recorded = new Map([...results].map(([content, { outcome }]) => [content, outcome === 'passed']));
    if (history.everPassed.has(present.content) && !recorded.get(present.content)) {
      return [{ cause: 'same-files' }, present.content];
    }
    const answer = await search({ steps, recorded, passes, without, reversals: (step) => history.reversals(step) });
    switch (answer.kind) {
      case 'passes-now':
        return [{ cause: 'passes-now' }, present.content];
      case 'never-passed':
        return [{ cause: 'never-passed', everywhere: answer.everywhere }, steps[0]!.content];
      case 'scratch':
        return [{ cause: 'scratch' }, answer.control];
      case 'since':
        return [await history.blame(answer.step, answer.without ?? 'unknown'), steps[answer.step]!.content];
    }
  }

  const [found, shown] = await conclude().finally(() => scratch?.remove());
  const finding: Finding = {
    turn: null,
    passesWithout: found.cause === 'turn' ? PASSES_WITHOUT[found.without] : null,
    ...found,
    check: check.name,
    command: check.run,
    text: sentenceOf(check.run, found),
    runs: outputs.size,
    output: outputOf(shown),
  };
  return { finding, content: present.content };
}
