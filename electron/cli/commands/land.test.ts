import { expect, test } from 'vitest';
import { writeFiles } from '../../../e2e/support/repository';
import { newWorld } from '../../../e2e/support/world';
import { landingWorld, lines } from '../../features/landing/testing';

test('land, update and landings report by their output and exit code @slow', async () => {
  const { turnwise, open, commit, subjects, read } = await landingWorld();
  const session = await open();
  const run = (...args: string[]) => turnwise.run(args, session.cwd);
  await session.turn({ 'a.txt': lines({ 1: 'ours' }) }, 'First');

  expect(await run('land', '--squash', '--merge')).toMatchObject({ code: 2 });
  expect(await run('land', '-m', ' ')).toMatchObject({ code: 1, stderr: 'The commit message is empty.\n' });
  expect(await run('land', '--into', 'none')).toMatchObject({ code: 1, stderr: expect.stringContaining('--into') });
  expect(await run('land', '--commits', '--dry-run')).toMatchObject({
    code: 0,
    stdout: 'modified  a.txt\n',
    stderr: 'This would land 1 file on main, in 1 commit:\n  First\nNothing was changed.\n',
  });
  expect(await turnwise.json(['land', '-m', 'My words'], session.cwd)).toMatchObject({ status: 'done' });
  expect(subjects()).toEqual(['My words']);
  expect(await run('land')).toMatchObject({ code: 0, stderr: expect.stringContaining('Nothing to land') });
  expect(await run('land', '--undo')).toMatchObject({ code: 0 });
  expect(subjects()).toEqual([]);
  expect((await run('landings')).stdout).toContain('My words (undone)');

  commit({ 'a.txt': lines({ 1: 'theirs' }) });
  const conflict = await run('land', '--dry-run', '--json');
  expect([conflict.code, JSON.parse(conflict.stdout).plan.conflicts]).toEqual([1, ['a.txt']]);
  expect(await run('update')).toMatchObject({ code: 1, stderr: expect.stringContaining('--markers') });
  expect(await run('update', '--markers')).toMatchObject({ code: 0 });
  expect(read('a.txt', session.cwd)).toContain('<<<<<<< this session');
  expect(await run('land')).toMatchObject({ code: 1, stderr: expect.stringContaining('still open') });
});

test('land names what it leaves out and what it takes back @slow', async () => {
  const { turnwise, open, colleague, subjects } = await landingWorld({ '.gitignore': '*.local.ts\n' });
  const session = await open();
  const run = (...args: string[]) => turnwise.run(args, session.cwd);
  await session.turn({ 'a.local.ts': 'a\n' });
  expect(await run('land')).toMatchObject({
    code: 0,
    stderr:
      "Nothing can land, though main lacks some of this session's work.\nLeft out of main:\n  a.local.ts (ignored by git)\n",
  });

  colleague('echo fix > fix.txt');
  await session.update();
  await session.run('git revert HEAD');
  const named = expect.stringMatching(/\n {2}[0-9a-f]{7} Fix \(Colleague\)\n {4}fix.txt\n.*--allow-revert/);
  expect(await run('land', '--dry-run')).toMatchObject({ code: 0, stderr: named });
  expect(await run('land')).toMatchObject({ code: 1, stderr: named });
  expect(subjects()).toEqual(['Fix']);
  expect(await turnwise.json(['land', '--allow-revert'], session.cwd)).toMatchObject({
    status: 'done',
    plan: { reverts: [{ files: ['fix.txt'] }], leftOut: [{ kind: 'ignored', name: 'a.local.ts' }] },
  });
});

test('land names the commits of others that it cannot do without @slow', async () => {
  const { turnwise, open, colleague, sh } = await landingWorld();
  colleague('echo theirs > b.txt');
  const session = await open();
  await session.turn({ 'b.txt': 'mine\n' });
  sh('git reset --hard HEAD~');
  const stderr = expect.stringMatching(/ Fix \(Colleague, dropped from the base\)\n.*--include-outside/);
  expect(await turnwise.run(['land'], session.cwd)).toMatchObject({ code: 1, stderr });
  expect(await turnwise.json(['land', '--include-outside'], session.cwd)).toMatchObject({ status: 'done' });
});

test('update --ask queues a prompt that names the conflicts', async () => {
  const world = newWorld();
  writeFiles(world.data.root, { 'settings.json': JSON.stringify({ agents: { echo: { command: 'cat' } } }) });
  const { turnwise, open, commit } = await landingWorld(undefined, world);
  const session = await open({ agent: 'echo' });
  writeFiles(session.cwd, { 'a.txt': 'ours\n' });
  commit({ 'a.txt': 'theirs\n' });
  expect(await turnwise.run(['update', '--ask'], session.cwd)).toMatchObject({ code: 0 });
  expect((await session.now()).queue).toMatchObject([{ text: expect.stringContaining('- a.txt') }]);
});
