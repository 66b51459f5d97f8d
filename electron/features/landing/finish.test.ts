import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { git } from '../../../e2e/support/repository';
import { newWorld, shareEngine } from '../../../e2e/support/world';
import { landingWorld } from './testing';

shareEngine();

const branches = (repository) => git(repository, 'branch', '--format=%(refname:short)').split('\n');

test('landing and closing removes the worktree and the branch, unless work stays behind @slow', async () => {
  const { turnwise, api, repository, open } = await landingWorld();
  const [whole, part] = [await open(), await open()];
  await whole.turn({ b: 'b\n' });
  await part.turn({ c: 'c\n', later: 'later\n' });
  expect((await turnwise.run(['land', '--close'], whole.cwd)).stderr).toContain(`Deleted ${whole.branch}`);
  expect((await turnwise.run(['land', '--close', '--only', 'c'], part.cwd)).stderr).toContain(
    `is now on ${part.branch}`,
  );
  expect([existsSync(whole.cwd), existsSync(part.cwd), branches(repository)]).toEqual([
    false,
    false,
    ['main', part.branch],
  ]);
  expect(git(repository, 'show', `${part.branch}:later`)).toBe('later');

  await api.sessions.resume({ sessionId: whole.id });
  expect(await whole.land()).toMatchObject({ status: 'nothing', plan: { leftOut: [] } });
});

test("a session with no work leaves no branch, but the user's own branch stays", async () => {
  const { api, repository, open } = await landingWorld();
  git(repository, 'branch', 'mine');
  for (const session of [await open(), await open({ branch: 'mine' })])
    await api.landing.finish({ sessionId: session.id });
  expect(branches(repository)).toEqual(['main', 'mine']);
});

test('deleting keeps unlanded work on its branch, and asks about what no commit holds @slow', async () => {
  const { turnwise, api, repository, open } = await landingWorld({ '.gitignore': '.env\n' }, newWorld());
  const session = await open();
  await session.turn({ b: 'b\n' });
  await session.landed();
  await session.turn({ c: 'c\n', '.env': 'KEY=1\n' });
  const remove = (...flags) => turnwise.run(['delete', '--session', session.id, ...flags]);
  expect((await remove()).stderr).toContain('is open');
  expect((await turnwise.run(['projects', '--remove', repository])).stderr).toContain('has an open session');
  await api.sessions.close({ sessionId: session.id });
  expect((await api.sessions.sizes())[session.id]).toBeGreaterThan(0);
  expect(await remove()).toMatchObject({ code: 1, stderr: expect.stringContaining('.env') });
  expect(existsSync(session.cwd)).toBe(true);

  expect((await remove('--force')).stderr).toContain(`${session.branch} stays`);
  expect([await api.sessions.list(), existsSync(session.cwd), existsSync(turnwise.data.session(session.id))]).toEqual([
    [],
    false,
    false,
  ]);
  expect([git(repository, 'show', `${session.branch}:c`), git(repository, 'for-each-ref', 'refs/turnwise')]).toEqual([
    'c',
    '',
  ]);
  expect(await turnwise.json(['projects', '--remove', repository])).toEqual([]);
});
