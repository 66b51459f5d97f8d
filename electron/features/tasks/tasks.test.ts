import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { drive } from '../../../e2e/support/drive';
import { git, readFiles, writeFiles } from '../../../e2e/support/repository';
import { landingWorld } from '../landing/testing';

test('agents start from one commit, are compared after a restart, and keeping one loses nothing @slow', async () => {
  const config = JSON.stringify({ checks: [{ name: 'good', run: 'grep -q good a.txt' }] });
  const files = { 'a.txt': 'a\n', '.gitignore': '.env\n', '.turnwise.json': config };
  const { api, turnwise, repository } = await landingWorld(files);
  await turnwise.json(['trust'], repository);
  const start = (...flags) => turnwise.run(['--json', 'task', 'start', '--prompt', ': Fix it', ...flags], repository);
  expect(await start('--agent', 'shell')).toMatchObject({ code: 1, stderr: expect.stringContaining('at least two') });
  expect((await start('--agent', 'shell,shell', '--base', 'nowhere')).stderr).toContain('no branch, tag or commit');

  const started = await start('--agent', 'shell,nobody', '--agent', 'shell,shell', '--name', 'Fix', '--wait');
  expect(started).toMatchObject({ code: 0, stderr: expect.stringContaining('nobody: ') });
  const task = JSON.parse(started.stdout);
  const sessions = task.attempts.flatMap(({ session }) => session ?? []);
  expect(sessions.map(({ name }) => name)).toEqual(['Shell: Fix', 'Shell 2: Fix', 'Shell 3: Fix']);
  for (const { cwd } of sessions) expect(git(cwd, 'rev-parse', 'HEAD')).toBe(task.baseCommit);

  const [good, bad, secret] = sessions.map((session) => ({ ...session, ...drive(api, session.id, session.cwd) }));
  await expect.poll(good.screen).toContain(': Fix it');
  await good.turn({ 'a.txt': 'good\n', 'b.txt': 'b\n' });
  await bad.turn({ 'a.txt': 'bad\n' });
  await secret.turn({ '.env': 'key' });
  for (const { sessionId } of [good, bad]) await api.checks.run({ sessionId });
  expect(await api.overlaps.find({})).toEqual([]);

  await turnwise.run(['stop']);
  expect((await turnwise.json(['task', 'compare', task.id])).attempts).toMatchObject([
    { added: 2, removed: 1, files: [{ path: 'a.txt' }, { path: 'b.txt' }], checks: [{ outcome: 'passed' }] },
    { session: null, error: expect.stringContaining('nobody') },
    { added: 1, checks: [{ outcome: 'failed' }], session: { usage: { turns: 1, withoutTokens: 1 } } },
    { files: [] },
  ]);

  writeFiles(bad.cwd, { 'late.txt': 'by hand' });
  expect(await turnwise.json(['task', 'keep', '--remove-worktrees'], good.cwd)).toEqual({
    closed: [bad.id, secret.id],
    notes: [expect.stringContaining('no commit can hold .env')],
    problems: [],
  });
  expect(await turnwise.json(['sessions'])).toMatchObject([{ id: good.id }]);
  expect(existsSync(bad.cwd)).toBe(false);
  expect(git(repository, 'show', `${bad.branch}:late.txt`)).toBe('by hand');
  expect(readFiles(secret.cwd)['.env']).toBe('key');
});

test('another attempt at a turn is compared with that turn alone @slow', async () => {
  const config = JSON.stringify({ checks: [{ name: 'only two', run: 'test -e two -a ! -e three' }] });
  const { api, open, turnwise, repository } = await landingWorld({ '.turnwise.json': config });
  await turnwise.json(['trust'], repository);
  const original = await open();
  const outcomes = [];
  for (const name of ['one', 'two', 'three']) {
    await original.turn({ [name]: 'x\n' });
    outcomes.push((await api.checks.run(original))[0].outcome);
  }
  expect(outcomes).toEqual(['failed', 'passed', 'failed']);
  // A shell takes no prompt, so this attempt cannot start.
  const retry = { sessionId: original.id, turn: 2, prompt: 'Again', attempts: [{ agent: 'shell' }] };
  const taskId = await api.forks.retry(retry);
  await api.tasks.started({ taskId });
  await turnwise.run(['stop']);
  expect((await turnwise.json(['task', 'compare', taskId])).attempts[0]).toMatchObject({
    files: [{ path: 'two' }],
    lastTurn: { n: 2 },
    usage: { turns: 1 },
    turnCount: 1,
    laterTurns: 1,
    checks: [{ name: 'only two', outcome: 'passed' }],
    verdict: 'passed',
  });
});

test('a session belongs to its newest task, and every task of its says that it was deleted @slow', async () => {
  const { api, open, turnwise } = await landingWorld();
  const { id: sessionId, turn } = await open();
  await turn({ one: 'x\n' });
  const retry = () => api.forks.retry({ sessionId, turn: 1, prompt: 'Again', attempts: [{ agent: 'shell' }] });
  const tasks = [await retry(), await retry()];
  expect(await api.sessions.list()).toMatchObject([{ taskId: tasks[1] }]);
  await api.sessions.close({ sessionId });
  await turnwise.run(['stop']);
  expect(await turnwise.json(['sessions', '--all'])).toMatchObject([{ taskId: tasks[1] }]);

  await turnwise.json(['delete', '--session', sessionId, '--force']);
  for (const id of tasks)
    expect((await turnwise.json(['task', 'compare', id])).attempts[0].error).toBe('Its session was deleted.');
});
