import { expect, test } from 'vitest';
import { numbered } from '../testing/project';
import { start } from '../testing/start';

const refusal = { status: 'refused', reason: expect.stringContaining('came out of a stash'), forceable: true };

async function withStash(files) {
  const p = await start({ a: numbered(9) });
  p.write(files);
  p.git('stash', '-uq');
  return p;
}

test.each([
  ['an untracked file is popped', { wip: 'work\n' }, (p) => p.git('stash', 'pop')],
  [
    'an edit is applied and dropped',
    { a: numbered(9, { 2: 'work' }) },
    (p) => [p.git('stash', 'apply'), p.git('stash', 'drop')],
  ],
  ['it is popped and edited', { wip: 'work\n' }, (p) => [p.git('stash', 'pop'), p.write({ wip: 'work\nmore\n' })]],
  ['it is popped and committed', { wip: 'work\n' }, (p) => [p.git('stash', 'pop'), p.commit()]],
  ['it is popped and renamed', { wip: 'work\n' }, (p) => [p.git('stash', 'pop'), p.move('wip', 'done')]],
])('where %s, a restore waits until the stash is back', async (_, files, work) => {
  const p = await withStash(files);
  const turn = await p.turn(() => work(p));
  const outcome = await p.undo(turn);
  expect([outcome, await p.back(turn.pre)]).toEqual([refusal, refusal]);
  p.git(.../`git (.*)`/.exec(outcome.reason)[1].split(' '));
  expect(await p.undo(turn)).toMatchObject({ status: 'done' });
});

test('an entry below the newest counts, and so does one that is dropped after the turn', async () => {
  const p = await withStash({ wip: 'work\n' });
  p.write({ other: 'other\n' });
  p.git('stash', '-uq');
  const turn = await p.turn(() => p.git('stash', 'apply', 'stash@{1}'));
  expect(await p.undo(turn, { dryRun: true })).toMatchObject({ status: 'preview' });
  p.git('stash', 'drop', 'stash@{1}');
  expect(await p.undo(turn)).toEqual(refusal);
});

test.each([
  ['another worktree', '../other', refusal],
  ['this one', '.', { status: 'done' }],
])('going back over a stash that was made in %s and popped here', async (_, where, outcome) => {
  const p = await start({ a: 'a\n' });
  p.git('worktree', 'add', '-q', '../other');
  const snapshot = await p.folder.capture();
  p.write({ [`${where}/wip`]: 'work\n' });
  p.git('-C', where, 'stash', '-uq');
  const { pre } = await p.turn(() => p.git('stash', 'pop'));
  expect(await p.restore({ kind: 'match', snapshot, between: [pre] })).toMatchObject(outcome);
});

test.each([
  ['stashes and pops its own work', (p) => [p.write({ a: 'own\n' }), p.git('stash', '-q'), p.git('stash', 'pop')]],
  ['edits the same file while the stash is dropped', (p) => [p.git('stash', 'drop'), p.write({ a: 'own\n' })]],
  [
    'pops a stash and commits it to another branch too',
    (p) => [p.git('stash', 'pop'), p.commit(), p.git('branch', 'kept')],
  ],
])('a turn that %s is undone', async (_, work) => {
  const p = await withStash({ a: numbered(9, { 2: 'work' }) });
  expect(await p.undo(await p.turn(() => work(p)))).toMatchObject({ status: 'done' });
});
