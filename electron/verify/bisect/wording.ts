import type { Cause } from '../../../shared/bisect';

const NAMED_FILES = 3;

const code = (text: string) => `\`${text}\``;

function changed(files: string[]): string {
  const names =
    files.length > NAMED_FILES ? [...files.slice(0, 2).map(code), `${files.length - 2} other files`] : files.map(code);
  return names.length > 0 ? `, which changed ${new Intl.ListFormat('en-GB').format(names)}` : '';
}

export const placeAfter = (turn: number) => (turn === 0 ? 'before the first turn' : `after turn ${turn}`);

const WITHOUT = {
  passes: 'It passes without that turn.',
  fails: 'It still fails without that turn, so a later change is at fault too.',
  conflicts: 'Undoing that turn conflicts with later work, so that was not tried.',
  'already-undone': 'That turn is already undone, so a later change is at fault too.',
  unknown: 'It does not pass in a scratch folder, so it could not be tried without that turn.',
};

export function sentenceOf(command: string, found: Cause): string {
  const check = code(command);
  switch (found.cause) {
    case 'turn':
      return `${check} has failed since turn ${found.turn}${changed(found.files)}. ${WITHOUT[found.without]}`;
    case 'restore':
      return `${check} has failed since the restore “${found.title}”${changed(found.files)}. No turn broke it.`;
    case 'outside':
      return `${check} has failed since an edit outside a turn, ${placeAfter(found.afterTurn)}${changed(found.files)}. No turn broke it.`;
    case 'unrecorded':
      return `${check} has failed since turn ${found.afterTurn} or an edit next to it${changed(found.files)}. That turn has no snapshots to tell which.`;
    case 'never-passed':
      return found.everywhere
        ? `${check} never passed in this session. It already fails on a copy of the files that the session began with.`
        : `${check} never passed on any snapshot tried. It already fails on a copy of the files that the session began with.`;
    case 'passes-now':
      return `${check} passes on the files as they are now.`;
    case 'same-files':
      return `${check} has both passed and failed on these same files, so no turn broke it. It may be flaky, or depend on ignored files.`;
    case 'scratch':
      return `${check} fails in a scratch folder even on files on which it once passed, so no turn can be named. It may need the session's own folder, or ignored files that have changed.`;
  }
}
