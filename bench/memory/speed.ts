import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { loadavg } from 'node:os';
import path from 'node:path';
import { makeChart, sha256 } from '../../electron/features/memory/chart';
import { Checkout } from '../../electron/features/memory/checkout';
import { toMarkdown } from '../../electron/features/memory/markdown';
import { figure, median } from '../figures';
import { corpus } from './corpus';
import { newProject } from './project';

const CLI = path.join(import.meta.dirname, '../../dist/node/cli.js');

async function timed(act: () => unknown) {
  const start = performance.now();
  await act();
  return performance.now() - start;
}

async function memoryOf(size: number) {
  const [project, text] = [await newProject(), corpus(size)];
  const charts = Array.from({ length: size }, () => text.chart());
  const content = 'export const line = 1;\n'.repeat(200);
  const hash = sha256(content);
  for (const file of new Set(charts.flatMap(({ files }) => files))) project.write(file, content);
  const { chartStore } = project.memory;
  mkdirSync(chartStore.charts, { recursive: true });
  for (const { question, details, files } of charts) {
    const fingerprints = Object.fromEntries(files.map((file) => [file, hash]));
    const author = { at: new Date().toISOString(), by: 'benchmark', sessionId: null };
    const chart = makeChart({ question, details, files: fingerprints, ...author });
    writeFileSync(path.join(chartStore.charts, `${chart.key}.md`), toMarkdown(chart, 'turnwise'));
  }
  const rebuild = await timed(() => chartStore.read(() => {}));
  const reworded = () => text.reword(charts[text.below(size)]!.topic);
  return { ...project, rebuild, reworded, unrelated: text.unrelated, first: charts[0]!.question };
}

/** The two take turns at going first, so that other load on the machine falls on both alike. */
async function compare(measure: string, rounds: number, target: number, acts: [() => unknown, () => unknown]) {
  const times: [number[], number[]] = [[], []];
  for (let round = 0; round < rounds; round++) {
    for (const side of round % 2 ? [0, 1] : [1, 0]) times[side]!.push(await timed(acts[side]!));
  }
  const [baseline, time] = times.map(median) as [number, number];
  const met = time / baseline <= target;
  const cells = [measure, ...[baseline, time].map((ms) => `${ms < 2 ? ms.toFixed(2) : figure(ms)} ms`)];
  console.log(`| ${cells.join(' | ')} | ${figure(time / baseline)}× | at most ${target}×${met ? '' : ', NOT MET'} |`);
  if (!met) process.exitCode = 1;
}

const [small, large] = [await memoryOf(100), await memoryOf(10_000)];
type Subject = typeof small;
const both = (act: (one: Subject) => unknown): [() => unknown, () => unknown] => [() => act(small), () => act(large)];
const shareOfHits = async (one: Subject, question: () => string) => {
  let hits = 0;
  for (let asked = 0; asked < 100; asked++) if ((await one.ask(question())).length > 0) hits++;
  return `${hits}%`;
};
const shares = [];
for (const one of [small, large])
  shares.push(await shareOfHits(one, one.reworded), await shareOfHits(one, one.unrelated));

console.log('| Measure | Baseline | Time | Ratio | Target |\n|---|---|---|---|---|');
const asEngine = async (one: Subject, question: string) => one.memory.ask(await Checkout.around(one.root), question);
await compare(
  '`ask` as the engine does it, 10,000 against 100',
  101,
  2,
  both((one) => asEngine(one, one.reworded())),
);
await compare(
  'The search alone, rewordings',
  501,
  2,
  both((one) => one.ask(one.reworded())),
);
await compare(
  'The search alone, random words',
  501,
  2,
  both((one) => one.ask(one.unrelated())),
);

function node(...args: string[]) {
  const env = { ...process.env, TURNWISE_HOME: large.data.root, HF_HUB_OFFLINE: '1' };
  const { status, stderr } = spawnSync(process.execPath, args, { cwd: large.root, env, encoding: 'utf8' });
  if (status !== 0) throw new Error(stderr);
}
const calls: [() => void, () => void] = [() => node('-e', '0'), () => node(CLI, 'memory', 'ask', large.first.slice(6))];
await compare('The command over 10,000, against `node -e 0`', 21, 4, calls);
writeFileSync(large.data.settings, '{ "retentionDays": 7, "memory": { "agents": true } }');
await compare('The same with a `settings.json`', 21, 4, calls);
rmSync(large.data.settings);

console.log(`\nRewordings and random words hit in ${shares.slice(0, 2).join(' and ')} of cases over 100 charts,`);
console.log(`and in ${shares.slice(2).join(' and ')} over 10,000.`);
console.log(`Building the index of 10,000 takes ${figure(large.rebuild)} ms. Load average: ${figure(loadavg()[0]!)}.`);
