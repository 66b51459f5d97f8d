import type { Cause, Finding } from '../../../shared/bisect';
import { Refusal } from '../../base/refusal';
import type { Context, Session } from '../../sessions';
import { verifierOf } from '../checks';
import { CheckHistory } from './history';
import { nameCauses } from './later-causes';
import { search, type SearchResult } from './search';
import { TrialRunner, type Request } from './trial-runner';
import { TriedStates } from './tried-states';
import { EXTRAS_CHANGED, sentenceOf } from './wording';

const PASSES_WITHOUT = { passes: true, fails: false, 'already-undone': false, conflicts: null };

/** Searches one check's history. `content` stands for the files of which the finding speaks. */
export async function findCause(context: Context, session: Session, request: Request) {
  const { check } = request;
  const store = await session.store();
  const { id, latest } = session.row;
  const history = await CheckHistory.read(session, store, check);
  const { steps, results, present } = history;
  if (steps.length === 0) throw new Refusal('This session has no snapshot yet.');
  // The folder may move on meanwhile, and only its newest state has a name.
  await store.keep(id, 'bisect/present', present.snapshot);
  await store.keep(id, 'bisect/latest', latest ?? present.snapshot);

  const trials = new TrialRunner(context, session, request, latest ?? present.snapshot);
  const states = new TriedStates(session, check, history, trials);

  function outputOf(content: string) {
    const recorded = results.get(content);
    return states.runs.get(content)?.output ?? (recorded ? verifierOf(session).checks.result(recorded.n).output : '');
  }

  /** Nothing passed that should have, or the failure names something that the scratch folder lacks. */
  function mayNeedBuild(answer: SearchResult) {
    if (answer.kind !== 'since') return answer.kind !== 'passes-now';
    const output = states.runs.get(steps[answer.step]!.content)?.output.replaceAll('\\', '/');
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
      passes: (content: string) => states.passes(content),
      without: (step: number) => states.without([step]),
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
        return [{ cause: 'scratch', passedOn: history.describe(answer.control) }, answer.control];
      case 'since':
        return nameCauses(history, states, answer);
    }
  }

  const [found, shown] = await conclude().finally(() => trials.end());
  const extras = new Set(steps.map(({ content }) => content.split(' ').slice(1).join()));
  const doubt = extras.size > 1 && trials.runs > 0 && found.cause !== 'passes-now' ? ` ${EXTRAS_CHANGED}` : '';
  const finding: Finding = {
    turn: null,
    passesWithout: found.cause === 'turn' ? PASSES_WITHOUT[found.without] : null,
    ...found,
    check: check.name,
    command: check.run,
    text: sentenceOf(check.run, found) + doubt,
    runs: trials.runs,
    output: outputOf(shown),
  };
  return { finding, content: present.content };
}
