import type { Restore, RestoreRequest } from '../../shared/turns';

/** What the restore dialog says about a request. */
export function wordingOf(request: RestoreRequest, restores: Restore[]) {
  switch (request.kind) {
    case 'undo':
      return {
        title: `Undo turn ${request.turn}`,
        description: 'Takes out this turn’s changes. Later turns and your own edits stay.',
        confirm: `Undo turn ${request.turn}`,
      };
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
