import type { Turn } from '../../../../shared/turns';
import { HIDDEN, withoutKeys } from '../../../base/keys';
import type { Session } from '../../../sessions';
import { Matcher } from './matcher';
import { ignoredContentsOf } from './rows';

/** Gives a function that hides the keys and passwords of the project's ignored files in a message. */
export function hiderOf(session: Session): (text: string) => string {
  const matcher = new Matcher(ignoredContentsOf(session));
  return (text) => matcher.keysIn(text).reduce((rest, key) => rest.replaceAll(key.text, HIDDEN), text);
}

/** A message is drafted from prompts, and people paste keys and passwords into those. */
export function withoutSecrets<T extends Pick<Turn, 'prompt' | 'ownWords'>>(session: Session, turns: T[]): T[] {
  const hideKnown = hiderOf(session);
  const hide = (text: string) => withoutKeys(hideKnown(text));
  return turns.map((turn) => ({ ...turn, prompt: hide(turn.prompt), ownWords: turn.ownWords && hide(turn.ownWords) }));
}
