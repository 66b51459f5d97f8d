import { randomBytes } from 'node:crypto';
import { possibleReviewers, reviewersAmong } from '../../../shared/reviewer';
import { Refusal } from '../../base/refusal';
import { askOnce, oneShotAgent, type Context, type Session } from '../../sessions';
import { boundedDiff } from '../../snapshots';
import { findCheckEdits, verifierOf, type CheckedTurn } from '../checks';
import { parseAnswer } from './answer';
import type { GoalState } from './machine';
import { evaluatorPrompt } from './prompts';

const DIFF_LIMITS = { characters: 60_000, files: 60 };

/** The agent that the settings name; else the session's own, or the first that is installed. */
export async function evaluatorOf(context: Context, session: Session) {
  // The defaults could send the diff to a vendor that the user did not choose.
  if (context.settings.problem) throw new Refusal(context.settings.problem);
  const { agent, model } = context.settings.values.evaluator;
  const agents = await context.agents.list(await session.environment());
  const installed = reviewersAmong(agents);
  const id = agent ?? (installed.find((one) => one.id === session.row.agent) ?? installed[0])?.id;
  if (!id) throw new Refusal(`A goal needs an evaluator. Install ${possibleReviewers(agents)}.`);
  await oneShotAgent(session, id).catch((error) => {
    throw error instanceof Refusal ? new Refusal(`The evaluator cannot run. ${error.message}`) : error;
  });
  return { agent: id, model };
}

/** Gathers the evidence of a turn's end, and asks the evaluator about it. */
export async function evaluate(
  context: Context,
  session: Session,
  goal: GoalState,
  ending: CheckedTurn,
  signal: AbortSignal,
) {
  const { turn, results, unchecked } = ending;
  const { first, cwd, projectId } = session.row;
  const folder = session.watching?.shared.folder;
  if (!first || !turn.post || !folder) throw new Refusal(`Turn ${turn.n} has no snapshot to judge.`);
  const store = await session.store();
  const texts = await session.texts();
  const turns = session.timeline.turnSpans();
  const forGoal = new Set(turns.flatMap(({ n, files }) => (n >= goal.firstTurn ? files : [])));
  // The files may have moved on since the turn, and the checks ran on them as they are.
  const judged = await folder.capture();
  const { start, changes } = await session.history.ownChanges(judged);
  changes.sort((a, b) => Number(forGoal.has(b.path)) - Number(forGoal.has(a.path)));
  const [evaluator, diff, edits] = await Promise.all([
    evaluatorOf(context, session),
    boundedDiff(texts, changes, DIFF_LIMITS, signal),
    // Over the whole session, since an earlier turn's edit weakens the check just as much.
    findCheckEdits(store, { pre: start, post: judged }, context.configs.read(projectId).checks),
  ]);

  const key = randomBytes(4).toString('hex');
  const prompt = evaluatorPrompt(
    {
      condition: goal.condition,
      diff: diff.text || 'No file has changed.',
      results,
      unchecked,
      edits: [
        ...edits,
        ...(ending.changedTests?.files ?? []).map((path) => ({ path, text: 'changed a test that the pass rests on' })),
      ],
      reply: turn.reply,
    },
    key,
  );
  const { text, tokens } = await askOnce(context, session, { ...evaluator, cwd, prompt, signal });
  const moved = (await store.content(await folder.capture())) !== (await store.content(judged));
  const outdated = moved || verifierOf(session).checks.current.some(({ stale }) => stale);
  return { answer: parseAnswer(text, key), tokens, outdated };
}
