import { InvalidArgumentError, type Command } from 'commander';
import { absolute, ordinal } from '../common/arguments';
import { withEngine } from '../common/engine-client';
import { listEntry, oneLine, print, printable, say } from '../common/output';
import { table } from '../common/table';
import type { GlobalOptions } from '../common/target';

function fileAndLine(text: string) {
  const [, file, line] = /^(.+):(\d+)$/s.exec(text) ?? [];
  if (!file || !line) throw new InvalidArgumentError('Expected a file and a line, such as src/cart.ts:12.');
  return { file: absolute(file), line: ordinal(line) };
}

export function addFindCommands(program: Command, global: GlobalOptions): void {
  program
    .command('search')
    .description('find turns and sessions by the words of their prompts, replies, paths and names')
    .argument('<text...>', 'words, or their beginnings, that must all occur')
    .option('--limit <count>', 'how many of the newest to list (default: 20)', ordinal)
    .action(async (words: string[], { limit }: { limit?: number }) => {
      const hits = await withEngine((api) => api.search.find({ text: words.join(' '), most: limit }));
      const rows = hits.map(({ sessionId, sessionName, turn, at, excerpt }) => [
        sessionId,
        oneLine(sessionName, 28),
        String(turn ?? '-'),
        new Date(at).toLocaleDateString(),
        oneLine(excerpt, 90),
      ]);
      if (hits.length === 0) say('Nothing matches.');
      print(global, hits, rows.length ? table(['SESSION', 'NAME', 'TURN', 'DATE', 'MATCH'], rows) : '');
    });

  program
    .command('blame')
    .description('name the session, turn, agent and prompt that wrote a line, in any checkout')
    .argument('<file:line>', 'such as src/cart.ts:12', fileAndLine)
    .action(async (place: { file: string; line: number }) => {
      const [origin] = (await withEngine((api) => api.blame.file(place))).origins;
      if (!origin)
        return print(global, null, 'The origin of this line is unknown. No turn is known to have written it.');
      const { sessionId, sessionName, agent, turn, prompt, at } = origin;
      const lines = [
        `Turn ${turn} of "${listEntry(sessionName)}" (${sessionId ?? 'deleted'}), by ${agent}, ${new Date(at).toLocaleString()}`,
        printable(prompt),
        sessionId && `See it with \`turnwise show ${turn} --session ${sessionId}\`.`,
      ];
      print(global, origin, lines.filter(Boolean).join('\n\n'));
    });
}
