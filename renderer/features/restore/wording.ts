import type { Restore, RestoreRequest } from '../../../shared/turns';
import { count, inSentence, listAll, sourceList, turnList } from '../../../shared/words';
import { laterLinesLost, type PlanStep, type Preview } from './steps';

interface Wording {
  title: string;
  description: string;
  confirm: string;
  /** Ends a sentence about the checks: "without turn 9". */
  afterwards: string;
}

/** What a restore can conflict with. */
export const otherWork = ({ kind }: RestoreRequest) => (kind === 'pick' ? 'this session’s work' : 'later work');

/** What the restore dialog says about a plan. Only a preview can say what becomes of later work. */
export function wordingOf(plan: PlanStep, restores: Restore[], preview?: Preview): Wording {
  const wording = requestWording(plan, restores);
  if (!preview || plan.choices.request.kind === 'back') return wording;
  return { ...wording, description: `${wording.description} ${fateOfLaterWork(plan, preview)}` };
}

function requestWording({ choices: { request }, outside = [] }: PlanStep, restores: Restore[]): Wording {
  switch (request.kind) {
    case 'undo':
      return undoWording(request, sourceList(outside));
    case 'redo':
      return {
        title: `Put turn ${request.turn} back`,
        description: 'Applies this turn’s changes again.',
        confirm: 'Put it back',
        afterwards: `with turn ${request.turn} back`,
      };
    case 'pick':
      return {
        title: `Bring turn ${request.turn} over`,
        description: 'Applies the other session’s turn to this session’s files.',
        confirm: 'Bring it over',
        afterwards: 'with that turn',
      };
    case 'back':
      return {
        title: `Go back to turn ${request.turn}`,
        description: 'Makes the folder what it was then. Everything since is taken out, your own edits too.',
        confirm: 'Go back',
        afterwards: `on the files from ${request.before ? 'before' : 'after'} turn ${request.turn}`,
      };
    case 'oops': {
      const restore = restores.find(({ n }) => n === request.restore) ?? restores.at(-1);
      return {
        title: 'Oops',
        description: `Reverses restore ${restore?.n} (${restore?.title}).`,
        confirm: 'Reverse it',
        afterwards: `with restore ${restore?.n} reversed`,
      };
    }
  }
}

function undoWording({ turn, file, hunk, also = [] }: RestoreRequest & { kind: 'undo' }, outside: string): Wording {
  const later = also.toSorted((a, b) => a - b);
  const andAllOf = (...work: (string | false)[]) =>
    work.some(Boolean) ? `, and all of ${work.filter(Boolean).join(' and ')}` : '';
  if (!file) {
    const turns = turnList([turn, ...later]);
    return {
      title: `Undo ${turns}`,
      description: `Takes out ${later.length > 0 ? 'their' : 'this turn’s'} changes${andAllOf(outside)}.`,
      confirm: `Undo ${turns}`,
      afterwards: `without ${turns}`,
    };
  }
  const name = inSentence(file);
  const part = hunk ? `its change at line ${hunk.newStart + 1} of ${name}` : `its changes to ${name}`;
  return {
    title: `Undo ${hunk ? 'one hunk' : 'one file'} of turn ${turn}`,
    description: `Takes out ${part}${andAllOf(later.length > 0 && turnList(later), outside)}.`,
    confirm: hunk ? 'Undo the hunk' : 'Undo the file',
    afterwards: later.length > 0 ? 'without these changes' : `without this ${hunk ? 'hunk' : 'change'}`,
  };
}

function fateOfLaterWork({ choices: { request, side }, settledBy }: PlanStep, preview: Preview): string {
  if (request.kind === 'pick') {
    if (settledBy) return `The conflicts are settled by ${settledBy}.`;
    if (!side) return 'This session’s work stays.';
    return `Where they conflict, ${side === 'current' ? 'this session’s lines stay' : 'the turn’s lines are taken'}.`;
  }
  const lost = laterLinesLost(preview);
  const loss = lost > 0 ? `${count(lost, 'line')} of later work ${lost === 1 ? 'is' : 'are'} taken out.` : '';
  if (settledBy) return `The conflicts are settled by ${settledBy}. ${loss}`;
  if (loss) return loss;
  if (side === 'restored') return 'The later work that is in the way is taken out.';
  if (side === 'current') return 'Where later work is in the way, that work stays as it is.';
  if (request.kind !== 'undo') return 'Work done since stays.';
  return request.file || request.outside ? 'Everything else stays.' : 'Other turns and your own edits stay.';
}

/** "build and test pass", from the verb's singular and plural. */
export const checksThat = (checks: { name: string }[], one: string, several: string) =>
  `${listAll(checks.map(({ name }) => name))} ${checks.length === 1 ? one : several}`;
