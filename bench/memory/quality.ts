// Measures keyword recall on a file of `{ cases: [{ id, question, files }] }`. See docs/internals/performance.md.
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import type { IndexedFile } from '../../electron/features/memory/chart-index';
import { newProject } from './project';
import a from './set-a.json';
import b from './set-b.json';
import c from './set-c.json';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { set: { type: 'string', default: 'a' }, failures: { type: 'boolean' } },
});
const set = new Map(Object.entries({ a, b, c })).get(values.set);
if (!positionals[0] || !set) {
  console.error('Usage: tsx bench/memory/quality.ts <questions.json> [--set a|b|c] [--failures]');
  process.exit(2);
}
type Case = { id: string; question: string; files: string[] };
const { cases }: { cases: Case[] } = JSON.parse(readFileSync(positionals[0], 'utf8'));
const rewordings: Record<string, string> = set.rewordings;
const reworded = ({ id }: Case) => rewordings[id]!;

async function row<T>(measure: string, items: T[], fault: (item: T) => Promise<string | false>, least = 0) {
  const faults = [];
  for (const item of items) faults.push(await fault(item));
  const good = faults.filter((one) => !one).length;
  const target = least > 0 ? `at least ${least}${good < least ? ', NOT MET' : ''}` : '';
  console.log(`| ${measure} | ${good} of ${items.length} | ${target} |`);
  if (values.failures) for (const one of faults.filter(Boolean)) console.error(`    ${one}`);
  if (good < least) process.exitCode = 1;
}

async function charted(some: Case[]) {
  const project = await newProject();
  for (const { question, files } of some) await project.chart(question, files);
  /** What went wrong, if the first hit is not the expected one. */
  const wrong = async (asked: string, expected?: string) => {
    const [first] = await project.ask(asked);
    return first?.question !== expected && `${asked} => ${first?.question.slice(0, 90) ?? 'a miss'}`;
  };
  return { ...project, wrong };
}

const { ask, write, wrong, memory } = await charted(cases);
console.log('| Measure | Result | Target |\n|---|---|---|');
await row('Same question, right chart first', cases, (one) => wrong(one.question, one.question), 60);
await row('Short rewording, right chart first', cases, (one) => wrong(reworded(one), one.question), 55);
await row('Unrelated question, a miss', set.far, wrong, 18);
await row('Unanswered question on the same products, a miss', set.near, wrong);
const withoutItsChart = async (one: Case) => {
  const isIt = ({ chart }: IndexedFile) => chart.question === one.question;
  const { remove = [] } = await memory.chartStore.change((index) => ({ remove: index.charts().filter(isIt) }));
  const fault = await wrong(reworded(one));
  await memory.chartStore.change(() => ({ add: remove.map(({ chart }) => chart) }));
  return fault;
};
await row('Short rewording with its chart left out, a miss', cases, withoutItsChart);
const staleAnswer = async (one: Case) => {
  const file = one.files.at(-1)!;
  write(file, 'changed');
  const hits = [...(await ask(one.question)), ...(await ask(reworded(one)))];
  write(file);
  return hits.some(({ files }) => files.includes(file)) && one.question;
};
await row('After an edit, no stale answer', cases, staleAnswer, 60);
await row('Short rewording, in a memory of that one chart', cases, async (one) =>
  (await charted([one])).wrong(reworded(one), one.question),
);
