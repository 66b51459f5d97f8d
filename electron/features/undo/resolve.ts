import { reviewersAmong } from '../../../shared/reviewer';
import type { Conflict, Resolutions } from '../../../shared/snapshots';
import type { RestoreChoices } from '../../../shared/turns';
import type { Resolved } from '../../../shared/undo';
import { Refusal } from '../../base/refusal';
import { askOnce, oneShotAgent, restore, type Session, type Sessions } from '../../sessions';
import { reviewerOf } from '../reviewer';
import { readAnswer } from './answer';
import { readEvidence } from './evidence';
import { asJob } from './job';
import { refuseTooMuch, resolvePrompt } from './prompt';

/** Settling one turn's conflicts can bring up those of the next. */
const MAX_ROUNDS = 8;
/** A file, since the engine may exit between a dry run and the command that applies it. */
const LAST_ANSWERS = 'resolutions.json';

/** By the agent and the conflicts that it was asked about. */
type Answers = Record<string, Resolutions>;

type Question = Omit<RestoreChoices, 'side'> & { agent?: string; reuse: boolean };

/** Has a read-only agent settle every conflict that a restore still has. It changes no file. */
export async function resolveConflicts(
  sessions: Sessions,
  session: Session,
  { request, reuse, ...given }: Question,
  callerLeft?: AbortSignal,
): Promise<Resolved> {
  session.requireOpen();
  const agent = await oneShotAgent(session, given.agent ?? (await usualAgent(session)));
  const remembered = (reuse && (await session.files.readJson<Answers>(LAST_ANSWERS))) || {};
  const answers: Answers = {};
  const resolutions = { ...given.resolutions };

  const ask = (conflicts: Conflict[]) => {
    refuseTooMuch(conflicts);
    return asJob(session, callerLeft, `${agent.name} was stopped before it answered.`, async (signal) => {
      const prompt = resolvePrompt(conflicts, await readEvidence(session, request, conflicts, signal));
      const { cwd } = session.row;
      const { text } = await askOnce(session.context, session, { agent: agent.id, cwd, prompt, signal });
      return readAnswer(text, conflicts, agent.name);
    });
  };

  for (let round = 0; ; round++) {
    // Forced, since the preview that follows gives any refusal that the user may override.
    const options = { request, resolutions, dryRun: true, force: true };
    const tried = await session.locked((locked) => restore(sessions, locked, options));
    if (tried.status === 'refused') throw new Refusal(tried.reason);
    if (tried.status !== 'conflict') break;
    if (!tried.conflicts?.length)
      throw new Refusal(
        'An agent cannot settle this conflict, since it is about where files are. Nothing was changed.',
      );
    if (round === MAX_ROUNDS)
      throw new Refusal(
        `Conflicts are left after ${MAX_ROUNDS} answers. Nothing was changed. Undo fewer turns at once.`,
      );
    const key = [agent.id, ...tried.conflicts.map(({ id }) => id)].join(' ');
    answers[key] = remembered[key] ?? (await ask(tried.conflicts));
    Object.assign(resolutions, answers[key]);
  }

  const keys = Object.keys(answers);
  const isNew = keys.some((key) => !remembered[key]);
  if (isNew) await session.files.write(LAST_ANSWERS, JSON.stringify(answers));
  return { agent: agent.id, agentName: agent.name, resolutions, reused: keys.length > 0 && !isNew };
}

/** The session's own, else the one that reviews it. */
async function usualAgent(session: Session): Promise<string> {
  const installed = reviewersAmong(await session.context.agents.list(await session.environment()));
  if (installed.some(({ id }) => id === session.row.agent)) return session.row.agent;
  const other = await reviewerOf(session).usualAgent();
  if (other) return other;
  throw new Refusal('Resolving a conflict needs an agent, and none is installed. `turnwise doctor` lists them.');
}
