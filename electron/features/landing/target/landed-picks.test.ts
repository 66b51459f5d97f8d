import path from 'node:path';
import { expect, test } from 'vitest';
import { script } from '../../../../e2e/support/script';
import { shareEngine } from '../../../../e2e/support/world';
import { landingWorld, lines } from '../testing';

shareEngine();

async function twoSessions() {
  const world = await landingWorld();
  const [source, other] = [await world.open(), await world.open({ name: 'Other' })];
  await source.turn({ 'new.txt': lines() }, 'First');
  await source.turn({ 'a.txt': lines({ 1: 'one' }) }, 'Second');
  await source.turn({ 'a.txt': lines({ 1: 'one', 10: 'ten' }) }, 'Third');
  const pick = async (turn, ...flags) =>
    expect(await world.turnwise.run(['pick', String(turn), '--from', source.id, ...flags], other.cwd)).toMatchObject({
      code: 0,
    });
  return { ...world, source, other, pick };
}

test('turns that another session brought over and landed do not land again, unless that is reverted @slow', async () => {
  const { source, other, pick, read, sh } = await twoSessions();
  await pick(1);
  await pick(2);
  await other.turn({ 'new.txt': lines({ 2: 'tweaked' }) });
  await other.landed();
  expect(await source.plan()).toMatchObject({
    message: 'Third',
    conflicts: [],
    leftOut: [],
    notes: ['“Other” has already landed turns 1 and 2, which it brought over.'],
  });
  expect((await source.plan({ mode: 'commits' })).commits.map(({ turn }) => turn)).toEqual([3]);
  expect((await source.plan({ turns: [3] })).files).toMatchObject([{ path: 'a.txt', added: 1 }]);

  sh('git revert --no-edit HEAD');
  expect(await source.plan()).toMatchObject({ turns: [1, 2, 3], files: [{ added: 2 }, { added: 20 }] });
  sh('git reset -q --hard HEAD^');
  await source.landed();
  expect([read('a.txt'), read('new.txt')]).toEqual([lines({ 1: 'one', 10: 'ten' }), lines({ 2: 'tweaked' })]);
  expect(await source.land()).toMatchObject({ status: 'nothing' });
});

test('a turn that was moved to another session stays landed, and one that did not come over whole conflicts @slow', async () => {
  const { source, other, pick } = await twoSessions();
  await other.turn({ 'a.txt': lines({ 1: 'uno' }) });
  await pick(1);
  await source.turn({ 'a.txt': lines({ 1: 'ONE', 10: 'ten' }), 'b.txt': 'b\n' }, 'Fourth');
  await pick(4, '--keep-later');
  await source.undo(1);
  await other.landed();
  const { turns, conflicts, files } = await source.plan();
  expect([turns, conflicts, files.map(({ path }) => path)]).toEqual([[2, 3, 4], ['a.txt'], ['a.txt']]);
});

test('an update takes what the other session did to a turn that it landed @slow', async () => {
  const { source, other, pick, read } = await twoSessions();
  await pick(1);
  await other.turn({ 'new.txt': lines({ 2: 'tweaked' }) });
  await other.landed();
  await source.update();
  expect(read('new.txt', source.cwd)).toBe(lines({ 2: 'tweaked' }));
  expect(await source.plan()).toMatchObject({ turns: [2, 3], conflicts: [], files: [{ path: 'a.txt' }] });
});

test.for(['the other session is deleted', 'its own session expires', 'its own session had expired'])(
  'a turn that another session landed stays landed when %s @slow',
  async (event) => {
    const { api, source, other, pick, read, sh } = await twoSessions();
    const expire = async () => {
      await api.sessions.close({ ...source, removeWorktree: false });
      await api.snapshots.sweep({ discard: source.id });
    };
    await pick(1);
    await other.turn({ 'new.txt': lines({ 2: 'tweaked' }) });
    if (event.includes('had expired')) await expire();
    await other.landed();
    if (event.includes('expires')) await expire();
    if (event.includes('deleted')) {
      await api.sessions.close({ ...other, removeWorktree: true });
      await api.sessions.delete(other);
    }
    expect(await api.sessions.find({ key: other.id })).toHaveLength(event.includes('deleted') ? 0 : 1);
    sh('git gc -q --prune=now');
    expect(await source.plan()).toMatchObject({ turns: [2, 3], conflicts: [], files: [{ path: 'a.txt' }] });
    await source.landed();
    expect(read('new.txt')).toBe(lines({ 2: 'tweaked' }));
  },
);

test('of a turn that came over in part, that part has landed and the rest has not @slow', async () => {
  const { source, other, pick, read, sh } = await twoSessions();
  await source.turn({ 'b.txt': lines(), 'c.txt': 'theirs\n' }, 'Fourth');
  await other.turn({ 'c.txt': 'mine\n' });
  await pick(4, '--keep-later');
  await other.turn({ 'b.txt': lines({ 2: 'tweaked' }) });
  await other.turn(() => sh('rm c.txt', other.cwd));
  await other.landed();
  expect(await source.plan()).toMatchObject({ turns: [1, 2, 3, 4], conflicts: [] });
  await source.landed();
  expect([read('b.txt'), read('c.txt')]).toEqual([lines({ 2: 'tweaked' }), 'theirs\n']);
});

test.for(['by hand', 'in a turn'])('a brought-over turn that is reverted %s is in no commit @slow', async (how) => {
  const { other, pick, sh } = await twoSessions();
  await pick(1);
  await other.turn({ 'b.txt': 'b\n' }, 'Own');
  const revert = () => sh('rm new.txt', other.cwd);
  await (how === 'by hand' ? revert() : other.turn(revert, 'Take it out'));
  expect((await other.plan({ mode: 'commits' })).commits.map(({ turn }) => turn)).toEqual([1]);
  await other.landed({ mode: 'commits' });
  expect(sh('git log --name-only --format=')).not.toContain('new.txt');
});

test.for(['as it was', 'edited again'])(
  "a pull request has its own turn, %s, and nothing else of another session's unpushed landing @slow",
  async (event) => {
    const { turnwise, source, other, pick, sh } = await twoSessions();
    sh('git init -q --bare ../remote.git; git remote add origin ../remote.git; git push -qu origin main');
    script(path.join(turnwise.bin, 'gh'), 'echo https://forge.invalid/acme/shop/pull/7');
    await pick(1);
    await other.turn({ 'private.txt': 'not for the remote\n' });
    await other.landed();
    await source.update();
    const text = lines(event === 'as it was' ? {} : { 5: 'five' });
    await source.turn({ 'new.txt': text, 'b.txt': 'b\n' }, 'Fourth');
    expect(await source.plan({ mode: 'pr' })).toMatchObject({
      turns: [1, 2, 3, 4],
      files: [{ path: 'a.txt' }, { path: 'b.txt' }, { path: 'new.txt' }],
      outside: [{ reason: 'unpushed', lands: false }],
      leftOut: [],
    });
    await source.landed({ mode: 'pr' });
    expect(sh(`git show origin/${source.branch}:new.txt`)).toBe(text);
    expect(sh(`git log --name-only origin/${source.branch}`)).not.toContain('private.txt');
  },
);
