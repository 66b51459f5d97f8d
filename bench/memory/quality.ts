// Measures recall on a file of `{ cases: [{ id, question, files }] }`. See docs/internals/performance.md.
import { existsSync, readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import type { IndexedFile } from '../../electron/features/memory/chart-index';
import { newProject, WITH_MODEL } from './project';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { set: { type: 'string', default: 'a' }, failures: { type: 'boolean' } },
});
function usage(): never {
  console.error('Usage: tsx bench/memory/quality.ts (<questions.json> [--set a-i] | --set short) [--failures]');
  process.exit(2);
}
type Case = { id: string; question: string; files: string[] };
type ById = Record<string, string>;
type Others = Partial<Record<'synonyms' | 'otherWords' | 'otherLanguages', ById>>;
const read = (file?: string | URL) => (file && existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : usage());
const set: Others & { cases?: Case[]; rewordings: ById; far: string[]; near: string[] } = read(
  new URL(`set-${values.set}.json`, import.meta.url),
);
const cases: Case[] = set.cases ?? read(positionals[0]).cases;
const reworded = ({ id }: Case) => set.rewordings[id]!;
/** Some targets are for the model alone. */
const withModel = (percent: number) => (WITH_MODEL ? percent : 0);

async function row<T>(measure: string, items: T[], fault: (item: T) => Promise<string | false>, percent = 0) {
  const least = Math.ceil((items.length * percent) / 100);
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

const { ask, recall, write, wrong, memory } = await charted(cases);
console.log('| Measure | Result | Target |\n|---|---|---|');
await row('Same question, right chart first', cases, (one) => wrong(one.question, one.question), 100);
await row('Short rewording, right chart first', cases, (one) => wrong(reworded(one), one.question), 95);
await row('Unrelated question, a miss', set.far, wrong, 95);
await row('Unanswered question on the same products, a miss', set.near, wrong);
for (const [name, texts, [right, notWrong]] of [
  ['With synonyms', set.synonyms, [50, 86]],
  ['In other words', set.otherWords, [50, 86]],
  ['In another language', set.otherLanguages, [0, 0]],
] as const) {
  const found = new Map<Case, string | undefined>();
  for (const one of cases) if (texts?.[one.id]) found.set(one, (await ask(texts[one.id]!))[0]?.question);
  if (found.size === 0) continue;
  const unless = (isGood: (one: Case) => boolean) => async (one: Case) =>
    !isGood(one) && `${texts![one.id]} => ${found.get(one)}`;
  const isRight = (one: Case) => found.get(one) === one.question;
  await row(`${name}, right chart first`, [...found.keys()], unless(isRight), withModel(right));
  await row(
    `${name}, no wrong chart`,
    [...found.keys()],
    unless((one) => isRight(one) || !found.get(one)),
    notWrong,
  );
}
const isUnnamed = async ({ id, question }: Case) => {
  const { hits, notices } = await recall(set.otherWords![id]!);
  return !hits.some((hit) => hit.question === question) && !notices.join().includes(question) && question;
};
if (set.otherWords) await row('In other words, a hit or among the questions named', cases, isUnnamed);
const withoutItsChart = (asked: (one: Case) => string) => async (one: Case) => {
  const isIt = ({ chart }: IndexedFile) => chart.question === one.question;
  const { remove = [] } = await memory.chartStore.change((index) => ({ remove: index.charts().filter(isIt) }));
  const fault = await wrong(asked(one));
  await memory.chartStore.change(() => ({ add: remove.map(({ chart }) => chart) }));
  return fault;
};
await row('Short rewording with its chart left out, a miss', cases, withoutItsChart(reworded), withModel(91));
for (const [name, texts] of Object.entries({ 'With synonyms': set.synonyms, 'In other words': set.otherWords })) {
  if (!texts) continue;
  const asked = ({ id }: Case) => texts[id]!;
  await row(`${name} and its chart left out, a miss`, cases, withoutItsChart(asked));
}
const staleAnswer = async (one: Case) => {
  const file = one.files.at(-1)!;
  write(file, 'changed');
  const hits = [...(await ask(one.question)), ...(await ask(reworded(one)))];
  write(file);
  return hits.some(({ files }) => files.includes(file)) && one.question;
};
await row('After an edit, no stale answer', cases, staleAnswer, 100);
await row('Short rewording, in a memory of that one chart', cases, async (one) =>
  (await charted([one])).wrong(reworded(one), one.question),
);
