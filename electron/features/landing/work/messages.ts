import { listSome, shortened } from '../../../../shared/words';
import type { LandableTurn } from './landable-turns';

const SUBJECT_LENGTH = 72;
const MAX_BODY_LENGTH = 4000;
const MAX_LISTED = 200;

export const OUTSIDE = 'Edit files outside a turn';

type TurnPrompt = Pick<
  LandableTurn,
  'n' | 'prompt' | 'ownWords' | 'startedBy' | 'files' | 'partlyUndone' | 'broughtFrom'
>;

const PARTLY = 'partly undone';

const tidy = (text: string) =>
  text
    .replace(/\r\n?/g, '\n')
    .replace(/[^\P{Cc}\n\t]/gu, '')
    .trim();

/** What the user asked for, without anything that Turnwise or the agent wrote. */
const wordsOf = ({ prompt, ownWords, startedBy }: TurnPrompt) =>
  tidy(ownWords ?? (startedBy === 'agent' ? '' : prompt));

const isAsked = (turn: TurnPrompt) => wordsOf(turn) !== '' || (turn.ownWords === null && turn.startedBy === 'user');

/** The first line of the user's words, cut at a word. A turn that they did not ask for is known by its files. */
export function subjectOf(turn: TurnPrompt): string {
  const { n, files, broughtFrom } = turn;
  const words = isAsked(turn) || files.length === 0 ? wordsOf(turn) : tidy(`Change ${listSome(files, 3)}`);
  const letters = Array.from(words.split('\n', 1)[0]!.replace(/\s+/g, ' ').trim());
  if (letters.length === 0) return broughtFrom ? `Turn ${broughtFrom.n} of another session` : `Turn ${n}`;
  if (letters.length <= SUBJECT_LENGTH) return letters.join('');
  const start = letters.slice(0, SUBJECT_LENGTH - 1).join('');
  return `${start.replace(/ \S{0,20}$/, '')}…`;
}

export function turnMessage(turn: TurnPrompt): string {
  const [subject, prompt] = [subjectOf(turn), wordsOf(turn)];
  const body = prompt.startsWith(subject) ? prompt.slice(subject.length).trim() : prompt;
  const undone = turn.partlyUndone.length ? `This was ${PARTLY}, in ${listSome(turn.partlyUndone, 10)}.` : '';
  return [subject, shortened(body, MAX_BODY_LENGTH), tidy(undone)].filter(Boolean).join('\n\n');
}

/** One message for these turns, and for landed turns that have been undone since. */
export function draftMessage(all: TurnPrompt[], takenBack: TurnPrompt[], title?: string): string {
  const asked = all.filter(isAsked);
  const files = [...new Set(all.flatMap((turn) => turn.files))];
  const turns = asked.length > 0 ? asked : all.slice(0, 1).map((first) => ({ ...first, files }));
  if (turns.length === 1 && takenBack.length === 0) return turnMessage(turns[0]!);
  const lines = [
    ...turns.map((turn) => subjectOf(turn) + (turn.partlyUndone.length ? ` (${PARTLY})` : '')),
    ...takenBack.map((turn) => `Undo "${subjectOf(turn)}"`),
  ];
  if (lines.length <= 1) return lines[0] ?? title ?? OUTSIDE;
  const listed =
    lines.length > MAX_LISTED ? [...lines.slice(0, MAX_LISTED), `${lines.length - MAX_LISTED} more`] : lines;
  return `${title ?? lines[0]}\n\n${listed.map((line) => `- ${line}`).join('\n')}`;
}

export function splitMessage(message: string): { subject: string; body: string } {
  const [subject = '', ...rest] = tidy(message).split('\n');
  return { subject, body: rest.join('\n').trim() };
}
