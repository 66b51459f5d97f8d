import { once } from 'node:events';
import { drive } from '../../e2e/support/drive';
import type { Turnwise } from '../../e2e/support/turnwise';
import { openDatabase } from '../../electron/db/database';
import { checkResultsTable } from '../../electron/features/checks/rows';

const line = (n: number, version: number) => `export const value${n} = compute(${n}, 'version ${version}');\n`;

/** Versions differ in the lines that `changes` picks. */
const source = (first: number, lines: number, version: number, changes: (n: number) => boolean) =>
  Array.from({ length: lines }, (_, n) => line(first + n, changes(n) ? version : 0)).join('');

/** Files of 24 lines, ten to a folder, with two lines that change. */
const shortFiles = (folder: string, files: number, version: number) =>
  Object.fromEntries(
    Array.from({ length: files }, (_, n) => [
      `${folder}/part${Math.floor(n / 10)}/file${n % 10}.ts`,
      source(folder.length * 1e6 + n * 100, 24, version, (at) => at === 11 || at === 12),
    ]),
  );

/** The turns of the session "Diffs", in order. The long one removes 25,000 lines and adds 25,000, in 5,000 hunks. */
const diffs = (version: number) => [
  shortFiles('warm-up', 5, version),
  shortFiles('few', 5, version),
  shortFiles('many', 5000, version),
  { 'long/file.ts': source(0, 50_000, version, (at) => at % 10 >= 5) },
];

/** Records the sessions "Diffs", "20 turns" and "2000 turns", and returns the address of an engine that has them. */
export async function prepare(turnwise: Turnwise): Promise<string> {
  const first = await turnwise.serve();
  const { api } = await turnwise.connect();
  const open = async (name: string, files: Record<string, string>) => {
    const project = await api.projects.add({ folder: turnwise.repository(files, name.replace(' ', '-')) });
    const { id, cwd } = await api.sessions.create({ projectId: project.id, agent: 'shell', name, worktree: false });
    return drive(api, id, cwd);
  };

  const session = await open('Diffs', Object.assign({}, ...diffs(0)) as Record<string, string>);
  for (const files of diffs(1)) await session.turn(files);

  const long = [];
  for (const turns of [20, 2000]) {
    const own = await open(`${turns} turns`, shortFiles('src', 5, 0));
    for (const version of [1, 0]) await own.turn(shortFiles('src', 5, version));
    long.push({ sessionId: own.sessionId, turns });
  }
  api.engine.stop().catch(() => {});
  await once(first.process, 'exit');

  // The second turn takes the first one back, so copies of the pair make an unbroken history of any length.
  const database = openDatabase(turnwise.data.database);
  for (const { sessionId, turns } of long) {
    const pair = database.turns.select({ sessionId });
    database.turns.delete({ sessionId });
    for (let n = 1; n <= turns; n++) {
      const words = {
        prompt: `Step ${n}: ${'change the values. '.repeat(5)}`,
        reply: 'I changed the values. '.repeat(25),
      };
      const turn = { ...pair[(n - 1) % 2]!, ...words, n };
      database.turns.insert(turn);
      const files = { snapshot: turn.post!, after: turn.post!, content: turn.post! };
      for (const [index, name] of ['build', 'test'].entries()) {
        const ran = {
          name,
          run: `make ${name}`,
          startedAt: turn.startedAt,
          durationMs: 900,
          output: 'ok\n'.repeat(100),
        };
        database.table(checkResultsTable).insert({
          sessionId,
          n: 2 * n - 1 + index,
          turn: n,
          outcome: 'passed',
          exitCode: 0,
          notFound: false,
          ...files,
          ...ran,
        });
      }
    }
  }
  database.close();
  return (await turnwise.serve()).url;
}
