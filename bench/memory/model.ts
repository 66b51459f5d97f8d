// Measures the local model through a real engine. Its argument is the model's folder. See docs/internals/performance.md.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { writeFiles } from '../../e2e/support/repository';
import { Turnwise } from '../../e2e/support/turnwise';
import { makeChart, sha256 } from '../../electron/features/memory/chart';
import { Checkout } from '../../electron/features/memory/checkout';
import { toMarkdown } from '../../electron/features/memory/markdown';
import { Memory } from '../../electron/features/memory/memory';
import { MODEL, WIDTH } from '../../electron/features/memory/model';
import { NO_MODEL } from '../../electron/features/memory/testing';
import { Vectors } from '../../electron/features/memory/vectors';
import { figure, median } from '../figures';
import { corpus } from './corpus';

const turnwise = new Turnwise();
writeFileSync(turnwise.data.settings, JSON.stringify({ memory: { modelFolder: path.resolve(process.argv[2] ?? '') } }));

async function timed(act: () => Promise<unknown>) {
  const start = performance.now();
  await act();
  return performance.now() - start;
}

/** The charts get random vectors, since the model would need a quarter of an hour, and a search costs the same. */
async function memoryOf(size: number) {
  const [root, text] = [turnwise.repository({ a: 'a' }, `of-${size}`), corpus(size)];
  const checkout = await Checkout.around(root);
  const memory = new Memory(turnwise.data, checkout, NO_MODEL);
  const { folder, charts } = memory.chartStore;
  const vectors = new Vectors(path.join(folder, 'vectors'), { url: MODEL.repository, model: MODEL.revision });
  const topics = Array.from({ length: size }, () => {
    const { topic, question, details } = text.chart();
    const author = { at: new Date().toISOString(), by: 'benchmark', sessionId: null };
    const chart = makeChart({ question, details, files: { a: sha256('a') }, ...author });
    writeFiles(charts, { [`${chart.key}.md`]: toMarkdown(chart, 'turnwise') });
    vectors.set(
      question,
      Float32Array.from({ length: WIDTH }, () => (text.below(2) ? 1 : -1) / Math.sqrt(WIDTH)),
    );
    return topic;
  });
  return { root, checkout, question: () => text.reword(topics[text.below(size)]!) };
}

const [small, large] = [await memoryOf(100), await memoryOf(10_000)];
const command = ({ root, question }: typeof small) => timed(() => turnwise.run(['memory', 'ask', question()], root));
const alone = median([await command(small), await command(small), await command(small)]);

const engine = await turnwise.serve();
const { api } = await turnwise.connect();
await api.projects.add({ folder: large.root });
const waits: number[] = [];
const rebuild = { isDone: false };
const rebuilding = timed(() => api.memory.match({ folder: large.root, question: 'cache' })).finally(
  () => (rebuild.isDone = true),
);
for (; !rebuild.isDone; await sleep(5)) waits.push(await timed(() => api.projects.list()));
console.log(
  `Rebuilding the index of 10,000 takes ${figure(await rebuilding)} ms, and holds another request for at most ${figure(Math.max(...waits))} ms.`,
);

const host = {
  ...NO_MODEL,
  nearest: (_: string, __: string, question: string, { root }: Checkout) =>
    api.memory.neighbours({ folder: root, question }),
};
const [askSmall, askLarge] = [small, large].map(({ root, checkout, question }) => {
  const memory = new Memory(turnwise.data, checkout, host);
  return () => timed(async () => memory.ask(await Checkout.around(root), question()));
});
const cold = await askSmall!();
await askLarge!();
const times: [number[], number[], number[]] = [[], [], []];
for (let round = 0; round < 51; round++) {
  times[0].push(await askSmall!());
  times[1].push(await askLarge!());
  if (round < 11) times[2].push(await command(large));
}
const [few, many, borrowed] = times.map(median) as [number, number, number];
const worker = execFileSync('ps', ['-o', 'rss=,args=', '--ppid', String(engine.process.pid)], { encoding: 'utf8' })
  .split('\n')
  .find((line) => line.includes('memory-worker'));
console.log(
  `A warm question takes ${figure(few)} ms over 100 charts and ${figure(many)} ms over 10,000: ${figure(many / few)}×, of at most 2×.`,
);
console.log(`The first takes ${figure(cold)} ms, and the worker then has ${figure(parseInt(worker ?? '') / 1024)} MB.`);
console.log(`The command takes ${figure(borrowed)} ms beside an engine, and ${figure(alone)} ms with none.`);
if (many / few > 2) process.exitCode = 1;
await turnwise.dispose();
