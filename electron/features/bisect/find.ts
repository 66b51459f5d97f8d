import type { Cause, Finding } from '../../../shared/bisect';
import { notSetUpText } from '../../../shared/checks';
import { listAll } from '../../../shared/words';
import { Refusal } from '../../base/refusal';
import type { Context, Session } from '../../sessions';
import { verifierOf } from '../checks';
import { CheckHistory } from './history';
import { laterCauses } from './later-causes';
import { search, type SearchResult } from './search';
import { TrialRunner, type Request } from './trial-runner';
import { sentenceOf } from './wording';

const PASSES_WITHOUT = { passes: true, fails: false, 'already-undone': false, conflicts: null };

/** Searches one check's history. `content` stands for the files of which the finding speaks. */
export async function findCause(context: Context, session: Session, request: Request) {
  const { check } = request;
  const store = await session.store();
  const { id, cwd, latest } = session.row;
  const history = await CheckHistory.read(session, store, check);
  const { steps, results, present } = history;
  if (steps.length === 0) throw new Refusal('This session has no snapshot yet.');
  // The folder may move on meanwhile, and only its newest state has a name.
  await store.keep(id, 'bisect/present', present.snapshot);
  await store.keep(id, 'bisect/latest', latest ?? present.snapshot);

  const undone = new Map<string, { snapshot: string; what: string }>();
  const outputs = new Map<string, string>();
  const trials = new TrialRunner(context, session, request, latest ?? present.snapshot);

  const describe = (content: string) =>
    steps.some((step) => step.content === content) ? history.describe(content) : undone.get(content)!.what;

  const passed = new Map<string, boolean>();

  async function passes(content: string) {
    const { snapshot } = undone.get(content) ?? steps.findLast((one) => one.content === content)!;
    const { outcome, output, notFound } = await trials.run(snapshot, undone.get(content)?.what ?? describe(content));
    if (notFound && content === present.content && trials.lacking.length === 0)
      throw new Refusal(`${notSetUpText([{ ...check, notFound }])} No turn is to blame for that.`);
    outputs.set(content, output);
    return passed.set(content, outcome === 'passed').get(content)!;
  }

  /** The content of a step with the turns of some steps undone. Null if that conflicts. */
  async function without(causes: number[], step = steps.length - 1) {
    const state = steps[step]!;
    const spans = causes.toReversed().map((cause) => steps[cause]!.origin!);
    const moves = spans.map(({ from: pre, to: post }) => ({ pre, post }));
    const snapshot = await store.reversed(cwd, session.history.until(present.snapshot), moves, state.snapshot);
    if (!snapshot) return null;
    // Extra folders stay as they are.
    const content = [await store.content(snapshot), ...state.content.split(' ').slice(1)].join(' ');
    const files = state === present ? 'the present files' : history.describe(state.content);
    const turns = listAll(spans.map(({ author }) => `turn ${author}`).reverse());
    undone.set(content, { snapshot, what: `${files} without ${turns}` });
    return content;
  }

  /** Where the check still fails without the first cause, it names the first that is not undone, and those after it. */
  async function blame({ step, without: rest }: SearchResult & { kind: 'since' }): Promise<[Cause, string]> {
    const passesWithout = async (later: number, causes: number[]) => {
      const content = await without(causes, later);
      return content === null ? null : (passed.get(content) ?? passes(content));
    };
    const all = [step, ...(rest === 'fails' ? await laterCauses({ steps, passesWithout }, step) : [])];
    const turnOf = (cause: number) => steps[cause]!.origin!.author;
    const standing = all.filter(
      (cause) => !steps[cause]!.byTurn || !session.timeline.turn(Number(turnOf(cause))).undone,
    );
    const [first = step, ...others] = standing;
    const fares = first === step || !steps[first]!.byTurn ? rest : await faresWithout(first);
    const cause = await history.blame(first, fares ?? 'conflicts');
    const laterTurns = others.map(turnOf).filter((author) => typeof author === 'number');
    const shown = first === step ? null : await without(all.slice(0, all.indexOf(first)), first);
    return [cause.cause === 'turn' ? { ...cause, laterTurns } : cause, shown ?? steps[first]!.content];

    async function faresWithout(one: number) {
      const result = await passesWithout(steps.length - 1, [one]);
      return result === null ? 'conflicts' : result ? 'passes' : 'fails';
    }
  }

  function outputOf(content: string) {
    const recorded = results.get(content);
    return outputs.get(content) ?? (recorded ? verifierOf(session).checks.result(recorded.n).output : '');
  }

  /** Nothing passed that should have, or the failure names something that the scratch folder lacks. */
  function mayNeedBuild(answer: SearchResult) {
    if (answer.kind !== 'since') return answer.kind !== 'passes-now';
    const output = outputs.get(steps[answer.step]!.content)?.replaceAll('\\', '/');
    return trials.lacking.some((file) => output?.includes(file));
  }

  async function conclude(): Promise<[found: Cause, shown: string]> {
    const { everPassed } = history;
    if (everPassed.has(present.content) && results.get(present.content)?.outcome !== 'passed') {
      return [{ cause: 'same-files' }, present.content];
    }
    // Files that have once passed are not to blame for a later failure on them.
    const recorded = new Map([...results.keys()].map((content) => [content, everPassed.has(content)]));
    const subject = {
      steps,
      recorded,
      passes,
      without: (step: number) => without([step]),
      reversals: (step: number) => history.reversals(step),
    };
    let answer = await search(subject);
    if (mayNeedBuild(answer) && trials.earlierChecks.length > 0) {
      trials.prelude = trials.earlierChecks;
      answer = await search(subject);
    }
    switch (answer.kind) {
      case 'passes-now':
        return [{ cause: recorded.get(present.content) === false ? 'same-files' : 'passes-now' }, present.content];
      case 'never-passed': {
        const { lacking } = trials;
        const isKnown = lacking.length === 0 && everPassed.size === 0;
        const { everywhere } = answer;
        return [
          isKnown ? { cause: 'never-passed', everywhere } : { cause: 'inconclusive', lacking },
          steps[0]!.content,
        ];
      }
      case 'scratch':
        return [{ cause: 'scratch', passedOn: describe(answer.control) }, answer.control];
      case 'since':
        return blame(answer);
    }
  }

  const [found, shown] = await conclude().finally(() => trials.end());
  const finding: Finding = {
    turn: null,
    passesWithout: found.cause === 'turn' ? PASSES_WITHOUT[found.without] : null,
    ...found,
    check: check.name,
    command: check.run,
    text: sentenceOf(check.run, found),
    runs: trials.runs,
    output: outputOf(shown),
  };
  return { finding, content: present.content };
}
