import { listSome, shortened } from '../../../shared/words';
import { undoneTurns } from '../../turns';
import { verifierOf } from '../checks';
import type { Cut } from './cut';

/** The newest turns get this much between them, and older ones only their number. */
const MOST_CHARACTERS = 40_000;
const LONGEST = { prompt: 3000, reply: 1500 };
const MOST_FILES = 12;

const quoted = (text: string, length: number) => shortened(text.trim(), length).replace(/^/gm, '> ');

/** What an agent needs in order to take over at a cut. */
export function draftBrief({ parent, turns, restores }: Cut): string {
  if (turns.length === 0) return '';
  const undone = undoneTurns(restores);
  const checked = verifierOf(parent).checks.results.turns;
  const parts = turns.map(({ n, prompt, reply, files, outcome, error }) => {
    const results = checked.find(({ turn }) => turn === n)?.results.filter(({ notFound }) => !notFound) ?? [];
    return [
      `## Turn ${n}`,
      prompt.trim() && `The user asked:\n${quoted(prompt, LONGEST.prompt)}`,
      reply.trim() && `The agent replied:\n${quoted(reply, LONGEST.reply)}`,
      outcome !== 'done' &&
        `The turn ${outcome === 'failed' ? 'failed' : 'was interrupted'}. ${shortened(error ?? '', 300)}`.trim(),
      files.length > 0 && `It changed ${shortened(listSome(files, MOST_FILES), 1000)}.`,
      results.length > 0 && `Checks after it: ${results.map((one) => `${one.name} ${one.outcome}`).join(', ')}.`,
      undone.has(n) && 'The user has since undone this turn, so the files no longer have its changes.',
      ...restores.flatMap(({ afterTurn, title }) => (afterTurn === n ? `After it, the user did this: ${title}.` : [])),
    ]
      .filter(Boolean)
      .join('\n');
  });
  let room = MOST_CHARACTERS;
  const first = parts.findLastIndex((part, index) => (room -= part.length) < 0 && index < parts.length - 1) + 1;
  return [
    'You are taking over work from an earlier conversation. The files in your folder already hold its results. These were its turns.',
    ...(first > 0
      ? [
          `The first ${first} are left out. The work began with this request:\n${quoted(turns[0]!.prompt, LONGEST.prompt)}`,
        ]
      : []),
    ...parts.slice(first),
  ].join('\n\n');
}

/** The user's prompt comes first, since a turn is titled by its first line. */
export const withBrief = (brief: string, prompt?: string) =>
  `${prompt ?? 'Read this brief, change nothing yet, and say in one sentence where the work stands.'}\n\n---\n\n${brief}`;
