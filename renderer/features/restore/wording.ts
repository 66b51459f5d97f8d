import type { Restore, RestoreRequest } from '../../../shared/turns';
import { inSentence, turnList } from '../../../shared/words';

/** What the restore dialog says about a request. */
export function wordingOf(request: RestoreRequest, restores: Restore[]) {
  switch (request.kind) {
    case 'undo':
      return undoWording(request);
    case 'redo':
      return {
        title: `Put turn ${request.turn} back`,
        description: 'Applies this turn’s changes again. Work done since stays.',
        confirm: 'Put it back',
      };
    case 'back':
      return {
        title: `Go back to turn ${request.turn}`,
        description: 'Makes the folder what it was then. Everything since is taken out, your own edits too.',
        confirm: 'Go back',
      };
    case 'oops': {
      const restore = restores.find(({ n }) => n === request.restore) ?? restores.at(-1);
      return {
        title: 'Oops',
        description: `Reverses restore ${restore?.n} (${restore?.title}). Work done since stays.`,
        confirm: 'Reverse it',
      };
    }
  }
}

function undoWording({ turn, file, hunk, also = [] }: RestoreRequest & { kind: 'undo' }) {
  const later = also.toSorted((a, b) => a - b);
  const stays = 'Other turns and your own edits stay.';
  if (!file) {
    const title = `Undo ${turnList([turn, ...later])}`;
    return {
      title,
      description: `Takes out ${later.length > 0 ? 'their' : 'this turn’s'} changes. ${stays}`,
      confirm: title,
    };
  }
  const name = inSentence(file);
  const part = hunk ? `its change at line ${hunk.newStart + 1} of ${name}` : `its changes to ${name}`;
  return {
    title: `Undo ${hunk ? 'one hunk' : 'one file'} of turn ${turn}`,
    description: `Takes out ${part}${later.length > 0 ? `, and all of ${turnList(later)}` : ''}. Everything else stays.`,
    confirm: hunk ? 'Undo the hunk' : 'Undo the file',
  };
}
