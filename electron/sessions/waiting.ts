import type { Turn } from '../../shared/turns';
import { howToGoOn, isLive } from '../../shared/workspace';
import { Refusal } from '../base/refusal';
import type { Session } from './session';

const resting = (session: Session) => session.state === 'idle' && !session.submitting;

/** Idle, with no prompt to go and nothing checking or judging. */
export const hasNothingToDo = (session: Session) => resting(session) && !session.queue.pending && !session.followingUp;

export function untilSettled(session: Session, signal?: AbortSignal): Promise<void> {
  return session.context.changes.until(
    () => session.state === 'blocked' || !isLive(session) || hasNothingToDo(session),
    signal,
  );
}

/** The turn that a queued prompt started, once it is recorded. */
export async function turnOfPrompt(session: Session, id: string, signal?: AbortSignal): Promise<Turn> {
  for await (const _ of session.context.changes.watch(signal)) {
    const promptOutcome = session.queue.outcomeOf(id);
    const paused = session.queue.prompts.find((prompt) => prompt.id === id && prompt.paused);
    if (paused) {
      const cause = paused.paused === 'failed' && session.failure ? `${session.failure}\n` : '';
      throw new Refusal(`${cause}The prompt stays queued. ${paused.heldBecause} ${howToGoOn(id)}`);
    }
    if (promptOutcome?.kind === 'discarded') throw new Refusal('The prompt was discarded before it was delivered.');
    if (promptOutcome?.kind === 'delivered' && promptOutcome.turn) {
      const turn = session.timeline.turn(promptOutcome.turn);
      if (turn.outcome !== 'running') return turn;
    } else if (!isLive(session)) {
      throw new Refusal('The agent exited before the prompt started a turn.');
    } else if (promptOutcome) {
      throw new Refusal('A shell starts no turn for a prompt.');
    }
  }
  throw new Refusal('The wait was cancelled.');
}
