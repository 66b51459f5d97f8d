// Replays the last commits of each given repository as sessions, and undoes every turn by itself.
import { basename, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import type { Span } from '../../electron/snapshots';
import { medians, speedRow } from '../comparison';
import { Subject } from '../subject';
import { laterLinesLost, parsesWorse } from './judge';
import { Replay } from './replay';

const TURNS = 12;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { commits: { type: 'string', default: '240' }, show: { type: 'boolean' }, untimed: { type: 'boolean' } },
});
const most = Number(values.commits);
if (!Number.isInteger(most) || most < TURNS) throw new Error(`--commits takes a whole number from ${TURNS} on.`);

const COUNTS = {
  turns: 'Turns',
  byGit: 'Undone by `git revert`',
  doubted: 'Of those, a conflict here',
  different: 'Of those, with another result here',
  conflicts: 'Conflicts of `git revert`',
  clean: 'Of those, clean here',
  worse: 'Of the clean, parse worse',
  lossy: 'Of the clean, lose a later line',
  sets: 'Suggested sets',
  applying: 'Of those, apply',
  minimal: 'Of those, minimal',
  keeping: '"Keep the later work" applies and loses no later line',
  taking: '"Take out what builds on it" applies',
  lostByHunks: 'Later lines lost by that',
  lostByTurns: 'Later lines lost by whole turns instead',
};
type Counts = Record<keyof typeof COUNTS, number>;

async function measure(replay: Replay, turn: Span, now: string, counts: Counts) {
  const { store } = replay;
  const commit = replay.commits[turn.by.n]!.slice(0, 8);
  const report = (name: keyof Counts, details: unknown[]) => {
    if (details.length === 0) return;
    counts[name]++;
    console.error(`${commit} ${COUNTS[name]}: ${details.slice(0, 5).join('; ')}`);
  };
  const lost = (outcome: Awaited<ReturnType<Replay['preview']>>) =>
    'changes' in outcome ? laterLinesLost(store, turn.post, now, outcome.changes) : null;
  const reverted = replay.revert(turn.by.n);
  const outcome = await replay.preview(turn);
  counts.turns++;
  counts[reverted ? 'byGit' : 'conflicts']++;
  if (outcome.status === 'refused') throw new Error(outcome.reason);

  if (outcome.status !== 'conflict') {
    if (reverted) {
      const differs = ({ path, after }: (typeof outcome.changes)[number]) =>
        (after?.blob ?? '') !== replay.git('ls-tree', '--object-only', reverted, '--', `:(literal)${path}`);
      return report(
        'different',
        outcome.changes.filter(differs).map(({ path }) => path),
      );
    }
    counts.clean++;
    report('worse', await parsesWorse(store, outcome.changes));
    report('lossy', (await lost(outcome))!);
    for (const { path, line, diff } of values.show ? outcome.places : [])
      console.error(`${commit} ${path}:${line}\n${diff}`);
    return;
  }

  if (reverted) report('doubted', outcome.files);
  counts.sets++;
  const later = await replay.dependents(turn);
  const whole = await lost(await replay.preview(turn, later));
  if (whole) counts.applying++;
  const needless = [];
  for (const one of later) {
    if (
      (
        await replay.preview(
          turn,
          later.filter((other) => other !== one),
        )
      ).status !== 'conflict'
    )
      needless.push(one);
  }
  if (whole && needless.length === 0) counts.minimal++;
  const kept = await lost(await replay.preview(turn, [], 'current'));
  if (kept?.length === 0) counts.keeping++;
  else console.error(`${commit} Keeping the later work loses: ${kept?.slice(0, 5).join('; ')}`);
  const hunks = await lost(await replay.preview(turn, [], 'restored'));
  if (!hunks || !whole) return;
  counts.taking++;
  counts.lostByHunks += hunks.length;
  counts.lostByTurns += whole.length;
}

const repositories = positionals.length > 0 ? positionals : ['.'];
const results: Counts[] = [];
for (const repository of repositories) {
  const counts = Object.fromEntries(Object.keys(COUNTS).map((name) => [name, 0])) as Counts;
  const replay = await Replay.of(resolve(repository));
  try {
    const commits = replay
      .git('rev-list', '--first-parent', '--reverse', `--max-count=${most + 1}`, 'HEAD')
      .split('\n');
    for (let start = 0; start < commits.length - 1; start += TURNS) {
      const turns = await replay.play(commits.slice(start, start + TURNS + 1));
      for (const turn of turns) await measure(replay, turn, turns.at(-1)!.post, counts);
    }
  } finally {
    await replay.close();
  }
  results.push(counts);
}

const total = (name: keyof Counts) => results.reduce((sum, counts) => sum + counts[name], 0);
console.log(`| Measure | ${repositories.map((one) => basename(resolve(one))).join(' | ')} | All |`);
console.log(`|${'---|'.repeat(repositories.length + 2)}`);
for (const name of Object.keys(COUNTS) as (keyof Counts)[]) {
  console.log(`| ${COUNTS[name]} | ${results.map((counts) => counts[name]).join(' | ')} | ${total(name)} |`);
}
const share = total('conflicts') > 0 ? total('clean') / total('conflicts') : 1;
console.log(`\n${(100 * share).toFixed(1)}% of git's conflicts come out clean. The target is 15%.`);
if (share < 0.15 || total('worse') + total('lossy') > 0 || total('minimal') < total('sets')) process.exitCode = 1;

if (!values.untimed) {
  const subject = await Subject.open(100_000);
  const { undo } = await medians(7, { undo: () => subject.undos() });
  await subject.session.close();
  console.log('\n| Measure | Recipe | Turnwise | Result | Target |\n|---|---|---|---|---|');
  speedRow('Undo of a 5-file turn, 100,000 files', undo, 4);
}
