import { inSentence, listSome } from '../../shared/words';
import type { LentNames } from '../environment';
import type { Session } from './session';

const RECORD = 'variables.json';
const MOST_NAMED = 8;

/** Notes the names of the variables that a command gives to this launch, or warns that those of the last are gone. */
export async function trackLentVariables(session: Session): Promise<void> {
  const lent = await session.context.environments.lentTo(session.row);
  const earlier = await session.files.readJson<LentNames>(RECORD);
  if (earlier && !lent) {
    const present = await session.environment();
    const lost = [...earlier.changed, ...earlier.added.filter((name) => !(name in present))];
    if (lost.length > 0) {
      session.warn(
        `This session was resumed without what the command that started it had set: ${inSentence(listSome(lost, MOST_NAMED))}. ` +
          'To get that back, close the session and run `turnwise resume` with those variables.',
      );
    }
  }
  if (earlier || lent) await session.files.write(RECORD, JSON.stringify(lent));
}
