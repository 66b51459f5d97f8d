// The time of a search in 50,000 turns, against that in 500. The turns' words are those of this project's manual.
import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { drive } from '../e2e/support/drive';
import { Turnwise } from '../e2e/support/turnwise';
import { openDatabase } from '../electron/db/database';
import { figure, median } from './figures';

const SIZES = [500, 50_000];
const TURNS_EACH = 25;
const ROUNDS = 101;
/** Each fills a page, or finds as little, at both sizes, so that the two answers are equally long. */
const QUERIES = ['the', 'sess', 'turn files', 'snapshots', '购物', 'heron', 'nowhere0'];

const pages = readdirSync('docs', { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.md'));
const WORDS = pages.flatMap((name) => readFileSync(`docs/${name}`, 'utf8').match(/\p{L}+/gu) ?? []);

let seed = 1;
const randomWord = () => WORDS[(seed = (seed * 48_271) % 2_147_483_647) % WORDS.length];
const words = (length: number) => Array.from({ length }, randomWord).join(' ');

/** Makes one turn for real, and copies its row. */
async function engineWith(size: number) {
  const turnwise = new Turnwise();
  await turnwise.serve();
  const { api } = await turnwise.connect();
  const { id: projectId } = await api.projects.add({ folder: turnwise.repository() });
  const { id: sessionId, cwd } = await api.sessions.create({ projectId, agent: 'shell' });
  await drive(api, sessionId, cwd).turn({ 'note.txt': 'x' }, 'The only heron');
  await api.sessions.close({ sessionId, removeWorktree: true });
  await turnwise.run(['stop']);

  const database = openDatabase(turnwise.data.database);
  const [[session], [turn]] = [database.sessions.select(), database.turns.select()];
  database.inTransaction(() => {
    for (let made = 0; made < size; made += TURNS_EACH) {
      const id = randomBytes(4).toString('hex');
      database.sessions.insert({ ...session!, id, cwd: `${session!.cwd}-${id}` });
      for (let n = 1; n <= TURNS_EACH; n++) {
        const texts = {
          prompt: `${words(25)} 修复购物车`,
          reply: words(120),
          files: [`src/${randomWord()}/${randomWord()}.ts`],
        };
        database.turns.insert({ ...turn!, ...texts, sessionId: id, n, startedAt: turn!.startedAt + made + n });
      }
    }
  });
  database.close();
  await turnwise.serve();
  const client = await turnwise.connect();
  const time = async (text: string) => {
    const began = performance.now();
    const { length } = await client.api.search.find({ text });
    return { ms: performance.now() - began, length };
  };
  const { ms } = await time('first');
  console.log(
    `${size} turns: the first search builds the index in ${figure(ms)} ms, ${figure(statSync(turnwise.data.search).size / 2 ** 20)} MB.`,
  );
  return { turnwise, time };
}

const engines = [];
for (const size of SIZES) engines.push(await engineWith(size));
try {
  for (const query of QUERIES) {
    const runs = engines.map(() => [] as { ms: number; length: number }[]);
    for (let round = 0; round < ROUNDS; round++)
      for (const [index, { time }] of engines.entries()) runs[index]!.push(await time(query));
    const [few, many] = runs.map((all) => median(all.map(({ ms }) => ms))) as [number, number];
    const hits = runs.map(([first]) => first!.length).join(' and ');
    console.log(
      `"${query}": ${figure(few)} ms and ${figure(many)} ms, ${(many / few).toFixed(2)}× (at most 2×), with ${hits} results`,
    );
    if (many > 2 * few) process.exitCode = 1;
  }
} finally {
  await Promise.all(engines.map(({ turnwise }) => turnwise.dispose()));
}
