import type { Turn } from '../../../../shared/turns';
import { HIDDEN, withoutKeys } from '../../../base/keys';
import type { Session } from '../../../sessions';
import { candidatesIn, fingerprint } from './fingerprints';
import { ignoredContentsOf } from './rows';

/** A message is drafted from prompts, and people paste keys and passwords into those. */
export function withoutSecrets<T extends Pick<Turn, 'prompt' | 'ownWords'>>(session: Session, turns: T[]): T[] {
  const known = new Set(ignoredContentsOf(session).flatMap(({ secrets }) => secrets));
  const hide = (text: string) =>
    (known.size > 0 ? candidatesIn(text) : [])
      .filter((value) => known.has(fingerprint(value)))
      .reduce((rest, value) => rest.replaceAll(value, HIDDEN), withoutKeys(text));
  return turns.map((turn) => ({ ...turn, prompt: hide(turn.prompt), ownWords: turn.ownWords && hide(turn.ownWords) }));
}
