import type { Turn } from '../../shared/turns';
import { Refusal } from '../base/refusal';
import type { LockedSession, Session } from './session';

export function startTurn(session: Session, prompt: string): Promise<Turn> {
  return session.locked(async (session) => {
    const recording = await shellRecording(session);
    if (recording.openTurn) {
      throw new Refusal(`Turn ${recording.openTurn} is still running. End it first with \`turnwise turn end\`.`);
    }
    await recording.takeBaseline();
    // A script goes on at once, unlike an agent.
    await recording.shared.mainCheckout?.ignored;
    recording.dispatch({ type: 'turn-started', prompt, trigger: 'key' });
    await recording.written();
    return session.timeline.turn(session.timeline.totals.turnCount);
  });
}

export function endTurn(session: Session): Promise<Turn> {
  return session.locked(async (session) => {
    const recording = await shellRecording(session);
    const n = recording.openTurn;
    if (!n) throw new Refusal('No turn is running. Start one with `turnwise turn start`.');
    recording.dispatch({ type: 'turn-ended', outcome: 'done' });
    await recording.written();
    if (recording.problem)
      throw new Refusal(`Turn ${n} has ended, and is saved as soon as that works. ${recording.problem}`);
    return session.timeline.turn(n);
  });
}

function shellRecording(session: LockedSession) {
  const { name } = session.row;
  if (session.takesPrompts)
    throw new Refusal(`"${name}" records its own turns. Only a shell session marks them by hand.`);
  session.requireOpen();
  return session.recording();
}
