import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { firstUnlessFull } from '../../../e2e/support/depth';
import { drive } from '../../../e2e/support/drive';
import { git, readFiles, writeFiles } from '../../../e2e/support/repository';
import { shareEngine } from '../../../e2e/support/world';
import { landingWorld, lines, remoteWorld } from '../landing/testing';

shareEngine();

async function fourTurns(start = landingWorld) {
  const world = await start();
  const parent = await world.open();
  await parent.turn({ 'a.txt': lines({ 1: 'one' }), 'run.sh': 'x\n' }, 'First');
  await parent.run('chmod +x run.sh; echo b > b.txt; git add b.txt; git commit -qm "Add b"');
  const afterTwo = readFiles(parent.cwd);
  await parent.turn({ 'a.txt': lines({ 1: 'one', 10: 'ten' }) }, 'Third');
  await parent.run('git rm -q b.txt; git commit -qm "Drop b"');
  const fork = async (turn, options = {}, sessionId = parent.id) => {
    const made = await world.api.forks.create({ sessionId, turn, ...options });
    return { ...made, ...drive(world.api, made.id, made.cwd) };
  };
  return { ...world, parent, afterTwo, fork };
}

test('a fork has the files, commits and turns of its cut, and leaves a parent in mid-turn as it is', async () => {
  const { api, parent, afterTwo, fork, everything, repository } = await fourTurns();
  await api.turns.start({ sessionId: parent.id });
  writeFiles(parent.cwd, { later: 'later\n' });
  const before = everything(parent).checkouts;
  await expect(fork(5)).rejects.toThrow('still running');

  const made = await fork(2);
  expect(made.fork).toEqual({ parentId: parent.id, parentName: 'First', turns: 2, conversation: 'none' });
  expect([readFiles(made.cwd), made.usage.turns]).toEqual([afterTwo, 0]);
  expect(git(made.cwd, 'log', '--format=%s')).toBe('Add b\nStart');
  // In the parent, a later turn has taken b.txt out again.
  const inherited = (await parent.turns()).slice(0, 2).map((turn) => ({ ...turn, partlyUndone: [] }));
  expect(await made.turns()).toEqual(inherited);
  expect(await api.review.outsideEdits({ sessionId: made.id })).toEqual([]);
  expect(git(repository, 'reflog', '--format=%s', (await fork(4)).branch)).toBe('Drop b\nAdd b\nStart');
  expect(readFiles((await fork(3, { before: true })).cwd)).toEqual(afterTwo);
  expect(readFiles((await fork(1, { before: true })).cwd)).toEqual({ 'a.txt': lines() });
  expect(everything(parent).checkouts).toEqual(before);
});

test.for(firstUnlessFull(['kept', 'deleted']))(
  'a fork of a closed session whose branch is %s outlives it, undoes its turns, and lands @slow',
  async (branch) => {
    const { api, parent, fork, read, repository } = await fourTurns();
    await api.sessions.close({ sessionId: parent.id, removeWorktree: true });
    if (branch === 'deleted') git(repository, 'branch', '-D', parent.branch);
    const made = await fork(3);
    await api.snapshots.sweep({ discard: parent.id });
    await expect(fork(1)).rejects.toThrow('expired');
    await api.sessions.delete({ sessionId: parent.id, force: true });

    await made.turn({ 'c.txt': 'c\n' }, 'Own');
    expect(await made.restore({ kind: 'undo', turn: 3 })).toMatchObject({ status: 'done' });
    expect(await made.restore({ kind: 'undo', turn: 2 })).toMatchObject({ status: 'done' });
    expect(Object.keys(readFiles(made.cwd))).not.toContain('b.txt');
    expect(await made.restore({ kind: 'redo', turn: 2 })).toMatchObject({ status: 'done' });
    expect(await api.landing.land({ sessionId: made.id })).toMatchObject({
      status: 'done',
      plan: { turns: [1, 2, 4], leftOut: [] },
    });
    expect([read('a.txt'), git(repository, 'ls-files')]).toEqual([lines({ 1: 'one' }), 'a.txt\nb.txt\nc.txt\nrun.sh']);
  },
);

test("a fork's pull request keeps the commits that it inherited @slow", async () => {
  const { api, fork, pushed } = await fourTurns(remoteWorld);
  const made = await fork(2);
  const { plan } = await api.landing.land({ sessionId: made.id, mode: 'pr', message: 'The rest' });
  expect([plan.outside, pushed(made.branch)]).toEqual([[], ['Add b', 'The rest']]);
});

test('a fork and its brief know what was undone before the cut, and nothing later @slow', async () => {
  const { api, parent, fork } = await fourTurns();
  await parent.undo(3);
  await parent.turn({ 'd.txt': 'd\n' }, 'Fifth');
  const undone = async (session) => (await session.turns()).filter((turn) => turn.undone).map(({ n }) => n);
  expect([await undone(await fork(4)), await undone(await fork(5))]).toEqual([[], [3]]);
  const brief = (turn, before) => api.forks.brief({ sessionId: parent.id, turn, before });
  expect(await brief(5, true)).toMatch(/> First[^]*> Third[^#]*has since undone[^]*## Turn 4[^#]*$/);
  expect(await brief(4, false)).not.toContain('undone');
});

test('a turn is brought over beside other work, reversed by an oops, and never over a conflict unasked @slow', async () => {
  const { turnwise, open, parent, read } = await fourTurns();
  const other = await open();
  await other.turn({ 'a.txt': lines({ 15: 'mine' }) });
  const pick = (turn, ...flags) => turnwise.run(['pick', String(turn), '--from', parent.id, ...flags], other.cwd);
  expect(await pick(3)).toMatchObject({ code: 0 });
  expect(read('a.txt', other.cwd)).toBe(lines({ 10: 'ten', 15: 'mine' }));
  expect(await other.restore({ kind: 'oops' })).toMatchObject({ status: 'done' });
  expect(read('a.txt', other.cwd)).toBe(lines({ 15: 'mine' }));

  await other.turn({ 'a.txt': lines({ 1: 'uno', 15: 'mine' }) });
  expect(await pick(1)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`pick 1 --from ${parent.id} --keep-later`),
  });
  expect(await pick(1, '--with-dependents')).toMatchObject({ code: 0 });
  expect(readFiles(other.cwd)).toEqual({ 'a.txt': lines({ 1: 'one', 15: 'mine' }), 'run.sh': 'x\n' });
  expect(await other.plan()).toMatchObject({
    message: expect.stringMatching(/- Turn 1\n- First$/),
    choices: { turns: [{ n: 1 }, { n: 'r3', subject: 'First', from: 'turn 1 of “First”' }] },
  });
  expect((await other.landed({ mode: 'commits' })).plan.commits.map(({ turn }) => turn)).toEqual([1, 'r3']);

  await pick(3);
  await other.turn({ 'c.txt': 'c\n' }, 'Own');
  expect(await turnwise.json(['land', '--turns', 'r4'], other.cwd)).toMatchObject({ plan: { message: 'Third' } });
  expect([read('a.txt'), (await other.plan()).turns]).toEqual([lines({ 1: 'one', 10: 'ten', 15: 'mine' }), [3]]);
  await other.restore({ kind: 'back', turn: 2, before: false });
  expect((await other.plan()).message).toContain('Undo "Third"');
});

test.for(['before the cut', 'after the fork'])(
  'a fork lands its changes to what its parent landed %s, also once that is deleted @slow',
  async (when) => {
    const { api, open, read, repository } = await landingWorld();
    const parent = await open();
    await parent.turn({ 'a.txt': lines({ 1: 'DEBUG', 10: 'ten' }), 'debug.txt': 'x\n' }, 'Debug');
    if (when === 'before the cut') await parent.landed();
    await parent.turn({ 'b.txt': 'b\n' }, 'Add b');
    const first = await api.forks.create({ sessionId: parent.id, turn: 2 });
    await parent.turn({ 'later.txt': 'x\n' });
    if (when === 'after the fork') await parent.landed();
    expect(
      (await api.search.find({ text: 'debug.txt' })).filter(({ turn }) => turn === 1).map((hit) => hit.sessionId),
    ).not.toContain(first.id);

    await api.sessions.close({ sessionId: parent.id });
    await api.sessions.delete({ sessionId: parent.id, force: true });
    git(repository, 'gc', '--quiet', '--prune=now');
    const { id, cwd } = await api.forks.create({ sessionId: first.id, turn: 2 });
    await drive(api, id, cwd).turn(() => {
      rmSync(`${cwd}/debug.txt`);
      writeFiles(cwd, { 'a.txt': lines({ 10: 'TEN' }) });
    });
    expect(await api.landing.land({ sessionId: id })).toMatchObject({
      status: 'done',
      plan: { turns: when === 'after the fork' ? [3] : [2, 3] },
    });
    const files = ['a.txt', 'b.txt', ...(when === 'after the fork' ? ['later.txt'] : [])];
    expect([read('a.txt'), git(repository, 'ls-files')]).toEqual([lines({ 10: 'TEN' }), files.join('\n')]);
    expect(await api.landing.land({ sessionId: first.id })).toMatchObject({ status: 'nothing' });
  },
);

test('a parent lands only what its fork has not, and all again once that is reverted @slow', async () => {
  const { api, open, read, sh } = await landingWorld();
  const parent = await open();
  await parent.turn({ 'a.txt': lines({ 1: 'one' }) }, 'First');
  await parent.turn({ 'a.txt': lines({ 1: 'one', 10: 'ten' }) }, 'Second');
  const { id, cwd } = await api.forks.create({ sessionId: parent.id, turn: 2, name: 'Other way' });
  const fork = drive(api, id, cwd);
  await fork.restore({ kind: 'undo', turn: 2 });
  await fork.turn({ 'a.txt': lines({ 1: 'ONE' }) });
  await api.landing.land({ sessionId: id });
  expect(await parent.plan()).toMatchObject({
    message: 'Second',
    conflicts: [],
    notes: ['“Other way” has already landed turn 1, which this session shares with it.'],
  });

  sh('git revert --no-edit HEAD');
  expect(await parent.plan()).toMatchObject({ turns: [1, 2], reverts: [], files: [{ added: 2 }] });
  sh('git reset -q --hard HEAD^');
  await api.sessions.close({ sessionId: id });
  await api.sessions.delete({ sessionId: id, force: true });
  expect((await parent.landed()).plan.turns).toEqual([2]);
  expect(read('a.txt')).toBe(lines({ 1: 'ONE', 10: 'ten' }));
});
