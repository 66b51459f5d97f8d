import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { firstUnlessFull } from '../../../e2e/support/depth';
import { git, readFiles, writeFiles } from '../../../e2e/support/repository';
import { shareEngine } from '../../../e2e/support/world';
import { landingWorld, lines } from './testing';

shareEngine();

test('a squash lands the worktree as the user, and leaves the session as it was @slow', async () => {
  const { repository, open, commit, everything, subjects } = await landingWorld();
  const session = await open();
  await session.turn({ 'a.txt': lines({ 1: 'one' }) }, 'Change the first line');
  await session.turn({ 'wrong.txt': 'wrong\n' }, 'Add a mistake');
  await session.turn({}, 'Why is that?');
  await session.turn({ 'b.txt': 'b\n' }, '# Add b\n\nWith care.');
  await session.undo(2);
  commit({ 'a.txt': lines({ 20: 'theirs' }) });
  const before = everything(session);

  expect(await session.land({ dryRun: true })).toMatchObject({
    status: 'preview',
    plan: { turns: [1, 4], files: [{ path: 'a.txt' }, { path: 'b.txt' }], behind: { branch: 'main', commits: 1 } },
  });
  expect(everything(session)).toEqual(before);

  await session.landed();
  expect(subjects()).toEqual(['Work of others', 'Change the first line']);
  expect(git(repository, 'log', '-1', '--format=%an %cn%n%b')).toBe(
    'Shop Owner Shop Owner\n- Change the first line\n- # Add b',
  );
  expect(readFiles(repository)).toEqual({ 'a.txt': lines({ 1: 'one', 20: 'theirs' }), 'b.txt': 'b\n' });
  expect(git(repository, 'status', '--porcelain')).toBe('');
  expect(everything(session).checkouts[1]).toEqual(before.checkouts[1]);
  expect(await session.land()).toMatchObject({ status: 'nothing', plan: { behind: { commits: 1 } } });
});

test.for(firstUnlessFull(['squash', 'merge', 'commits'] as const))(
  'a session lands again and again by %s',
  async (mode) => {
    const { repository, open, commit, subjects, read } = await landingWorld();
    const session = await open();
    await session.turn({ 'a.txt': lines({ 1: 'one' }), 'b.txt': 'b\n' }, 'First');
    await session.landed({ mode });
    commit({ 'a.txt': lines({ 1: 'one', 20: 'theirs' }) });
    await session.turn({ 'a.txt': lines({ 1: 'uno' }) }, 'Second');
    expect((await session.landed({ mode })).plan).toMatchObject({ turns: [2], files: [{ path: 'a.txt' }] });
    expect(read('a.txt')).toBe(lines({ 1: 'uno', 20: 'theirs' }));

    git(repository, 'reflog', 'expire', '--expire=now', '--all');
    git(repository, 'gc', '--prune=now');
    await session.undo(2);
    await session.undo(1);
    await session.landed({ mode });
    expect(readFiles(repository)).toEqual({ 'a.txt': lines({ 20: 'theirs' }) });
    expect([...new Set(subjects())]).toEqual(['First', 'Work of others', 'Second', 'Undo "First"']);
    expect(git(repository, 'rev-list', '--count', '--merges', 'main')).toBe(mode === 'merge' ? '3' : '0');
  },
);

test('a landing is still known after a rebase, and forgotten after a reset', async () => {
  const { repository, open, commit, read } = await landingWorld();
  const session = await open();
  await session.turn({ 'a.txt': lines({ 1: 'one' }), 'b.txt': 'b\n' }, 'First');
  const { landing } = await session.landed();
  git(repository, 'reset', '--hard', 'HEAD~');
  commit({ 'c.txt': 'c\n' });
  expect(await session.land({ dryRun: true })).toMatchObject({ plan: { turns: [1], files: { length: 2 } } });

  git(repository, 'cherry-pick', landing.head);
  commit({ 'b.txt': 'edited\n' });
  await session.turn({ 'a.txt': lines({ 1: 'uno' }) }, 'Second');
  expect((await session.landed()).plan.turns).toEqual([2]);
  expect([read('a.txt'), read('b.txt')]).toEqual([lines({ 1: 'uno' }), 'edited\n']);
});

test('two sessions land at once, and a third that conflicts changes nothing @slow', async () => {
  const { open, read, everything } = await landingWorld();
  const [one, two, three] = [await open(), await open(), await open()];
  await one.turn({ 'a.txt': lines({ 1: 'one' }) });
  await two.turn({ 'a.txt': lines({ 10: 'two' }) });
  await three.turn({ 'a.txt': lines({ 1: 'three' }) });
  await Promise.all([one.landed(), two.landed({ mode: 'merge' })]);
  expect(read('a.txt')).toBe(lines({ 1: 'one', 10: 'two' }));

  const before = everything(three);
  expect(await three.land()).toMatchObject({ status: 'conflict', plan: { conflicts: ['a.txt'] } });
  expect(everything(three)).toEqual(before);
});

test('the base can be checked out in another worktree, or nowhere', async () => {
  const { turnwise, repository, open, read } = await landingWorld();
  const session = await open();
  git(repository, 'switch', '--create', 'other');
  writeFiles(repository, { 'a.txt': 'dirty, and on another branch\n' });
  await session.turn({ 'b.txt': 'b\n' });
  await session.landed();
  expect(git(repository, 'show', 'main:b.txt')).toBe('b');

  const linked = path.join(turnwise.home, 'linked');
  git(repository, 'worktree', 'add', linked, 'main');
  await session.turn({ 'b.txt': 'bb\n' });
  await session.landed();
  expect([read('b.txt', linked), git(linked, 'status', '--porcelain')]).toEqual(['bb\n', '']);
  expect(readFiles(repository)).toEqual({ 'a.txt': 'dirty, and on another branch\n' });
});

test('a session that started from no local branch needs one named, and brings its older commits', async () => {
  const { repository, open, commit, subjects } = await landingWorld();
  git(repository, 'switch', '--detach');
  commit({ 'older.txt': 'older\n' }, 'Older');
  const session = await open();
  await session.turn({ 'b.txt': 'b\n' }, 'Add b');
  expect(await session.land()).toMatchObject({ status: 'needs-branch' });
  expect(await session.land({ into: 'main~0' })).toMatchObject({ status: 'needs-branch' });
  const { plan } = await session.landed({ into: 'main', mode: 'commits' });
  expect(plan.notes).toEqual(['This includes 1 commit from before the session that main lacks.']);
  expect(subjects()).toEqual(['Older', 'Add b']);
  expect(await session.land()).toMatchObject({ status: 'nothing' });
});

test('a session in the checkout lands only on another branch, and none lands mid-turn', async () => {
  const { api, repository, open } = await landingWorld();
  const [inside, apart] = [await open({ worktree: false }), await open()];
  await inside.turn({ 'b.txt': 'b\n' });
  expect(await inside.land()).toMatchObject({ status: 'refused', reason: expect.stringContaining('on main itself') });
  git(repository, 'branch', 'release');
  await inside.landed({ into: 'release' });
  expect([git(repository, 'show', 'release:b.txt'), git(repository, 'status', '--porcelain')]).toEqual([
    'b',
    '?? b.txt',
  ]);

  const midTurn = { status: 'refused', reason: expect.stringContaining('middle of a turn') };
  await apart.turn({ 'c.txt': 'c\n' });
  await api.turns.start({ sessionId: inside.id });
  expect(await apart.land()).toMatchObject(midTurn);
  await api.turns.end({ sessionId: inside.id });
  await api.turns.start({ sessionId: apart.id });
  expect(await apart.land()).toMatchObject(midTurn);
  expect(await apart.update()).toMatchObject(midTurn);
});

test('closed sessions land, also with their worktree removed or their snapshots expired @slow', async () => {
  const { api, project, repository, open } = await landingWorld();
  const [closed, removed, expired] = [await open(), await open(), await open()];
  await closed.turn({ 'closed.txt': 'closed\n' });
  await removed.turn({ 'removed.txt': 'once\n' });
  await removed.landed();
  await removed.turn({ 'removed.txt': 'twice\n' });
  await expired.turn({ 'expired.txt': 'expired\n' });
  await api.sessions.close({ sessionId: expired.id });
  await api.snapshots.sweep({ early: project.id });
  await api.sessions.close({ sessionId: closed.id });
  await api.sessions.close({ sessionId: removed.id, removeWorktree: true });

  await closed.landed({ mode: 'commits' });
  expect(await removed.land({ mode: 'commits' })).toMatchObject({ reason: expect.stringContaining('resuming') });
  expect(await expired.land({ mode: 'commits' })).toMatchObject({ reason: expect.stringContaining('expired') });
  await removed.landed();
  await expired.landed({ mode: 'merge' });
  expect(readFiles(repository)).toMatchObject({
    'closed.txt': 'closed\n',
    'removed.txt': 'twice\n',
    'expired.txt': 'expired\n',
  });
});

test('a dirty checkout, or a file in the way, leaves everything as it was @slow', async () => {
  const { repository, open, everything } = await landingWorld({ 'a.txt': lines(), '.gitignore': 'local.json\n' });
  const session = await open();
  await session.turn({ 'new/b.txt': 'b\n', '.gitignore': '', 'local.json': '{}' });
  for (const name of ['a.txt', 'new/b.txt', 'new', 'local.json']) {
    writeFiles(repository, { [name]: 'mine\n' });
    const before = everything(session);
    expect(await session.land()).toMatchObject({ status: 'refused', reason: expect.stringContaining(` ${name}`) });
    expect(everything(session)).toEqual(before);
    rmSync(path.join(repository, name.split('/')[0]!), { recursive: true });
    git(repository, 'checkout', '.');
  }
  writeFiles(repository, { 'notes.txt': 'not in the way\n' });
  await session.landed();
  expect(existsSync(path.join(repository, 'notes.txt'))).toBe(true);
});
