// Measures keyword recall on a file of `{ cases: [{ id, question, files }] }`. See docs/performance.md.
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import heldOut from './held-out.json';
import { newProject } from './project';
import tuning from './tuning.json';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { 'held-out': { type: 'boolean' }, failures: { type: 'boolean' } },
});
if (!positionals[0]) {
  console.error('Usage: tsx bench/memory/quality.ts <questions.json> [--held-out] [--failures]');
  process.exit(2);
}
type Case = { id: string; question: string; files: string[] };
const { cases }: { cases: Case[] } = JSON.parse(readFileSync(positionals[0], 'utf8'));
const set = values['held-out'] ? heldOut : tuning;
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

const { ask, write, wrong } = await charted(cases);
console.log('| Measure | Result | Target |\n|---|---|---|');
await row('Same question, right chart first', cases, (one) => wrong(one.question, one.question), 60);
await row('Short rewording, right chart first', cases, (one) => wrong(reworded(one), one.question), 55);
await row('Unrelated question, a miss', set.far, wrong, 18);
await row('Unanswered question on the same products, a miss', set.near, wrong);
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
