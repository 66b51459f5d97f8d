import type { Cause } from '../../../shared/bisect';
import { listAll } from '../../../shared/words';

const NAMED_FILES = 3;

const code = (text: string) => `\`${text}\``;

const named = (files: string[]) =>
  listAll(
    files.length > NAMED_FILES ? [...files.slice(0, 2).map(code), `${files.length - 2} other files`] : files.map(code),
  );

const changed = (files: string[]) => (files.length > 0 ? `, which changed ${named(files)}` : '');

function putBack(turns: number[]): string {
  if (turns.length === 0) return 'No turn broke it.';
  return turns.length === 1 ? `It put turn ${turns[0]} back.` : `It put ${turns.length} turns back.`;
}

export const placeAfter = (turn: number) => (turn === 0 ? 'before the first turn' : `after turn ${turn}`);

/** A check reaches an extra folder by its own path, which no scratch folder can stand in for. */
export const EXTRAS_CHANGED =
  'An extra folder has changed too, and each run had its present files, so the cause may be there.';

const WITHOUT = {
  passes: 'It passes without that turn.',
  fails: 'It still fails without that turn, so a later change is at fault too.',
  conflicts: 'Undoing that turn conflicts with later work, so that was not tried.',
  'already-undone': 'That turn is already undone, so a later change is at fault too.',
};

export function sentenceOf(command: string, found: Cause): string {
  const check = code(command);
  switch (found.cause) {
    case 'turn': {
      const { turn, files, without, laterTurns } = found;
      const others = listAll(laterTurns.map((n) => `turn ${n}`));
      const too = `It still fails without that turn, since ${others} ${laterTurns.length === 1 ? 'breaks' : 'break'} it too.`;
      return `${check} has failed since turn ${turn}${changed(files)}. ${others ? too : WITHOUT[without]}`;
    }
    case 'restore':
      return `${check} has failed since the restore “${found.title}”${changed(found.files)}. ${putBack(found.putBack)}`;
    case 'outside':
      return `${check} has failed since an edit outside a turn, ${placeAfter(found.afterTurn)}${changed(found.files)}. No turn broke it.`;
    case 'unrecorded':
      return `${check} has failed since turn ${found.afterTurn} or an edit next to it${changed(found.files)}. That turn has no snapshots to tell which.`;
    case 'never-passed':
      return `${check} never passed on any snapshot${found.everywhere ? '' : ' tried'}. With today's ignored files, it already fails on a copy of the files that the session began with.`;
    case 'inconclusive':
      return found.lacking.length > 0
        ? `${check} fails on a copy of every snapshot tried, but the copies lack the ignored ${named(found.lacking)}, so no turn can be named. If it needs build output, add an earlier check that builds it.`
        : `${check} fails on a copy of every snapshot tried, though it has passed in this session, so no turn can be named.`;
    case 'passes-now':
      return `${check} passes on the files as they are now.`;
    case 'same-files':
      return `${check} has both passed and failed on these same files, so no turn broke it. It may be flaky, or depend on ignored files.`;
    case 'scratch':
      return `${check} once passed on ${found.passedOn}, but now fails on a copy of them. The cause is outside the snapshots: ignored files or the environment have changed, or it needs the session's own folder.`;
  }
}
