import type { Turn } from '../../../../shared/turns';
import { HIDDEN, withoutKeys } from '../../../base/keys';
import type { Session } from '../../../sessions';
import { Matcher } from './matcher';
import { contentsRevision, ignoredContentsOf } from './rows';

export type Hider = (text: string) => string;

/** Gives a function that hides the keys and passwords of the project's ignored files in a message. */
export function hiderOf(session: Session): Hider {
  let built: { revision: number; matcher: Matcher } | undefined;
  return (text) => {
    // Ignored files are read in the background, so more keys may become known while a plan is made.
    const revision = contentsRevision();
    if (built?.revision !== revision) built = { revision, matcher: new Matcher(ignoredContentsOf(session)) };
    return built.matcher.keysIn(text).reduce((rest, key) => rest.replaceAll(key.text, HIDDEN), text);
  };
}

/** A message is drafted from prompts, and people paste keys and passwords into those. */
export function withoutSecrets<T extends Pick<Turn, 'prompt' | 'ownWords'>>(hideKnown: Hider, turns: T[]): T[] {
  const hide = (text: string) => withoutKeys(hideKnown(text));
  return turns.map((turn) => ({ ...turn, prompt: hide(turn.prompt), ownWords: turn.ownWords && hide(turn.ownWords) }));
}
