import { expect, test } from 'vitest';
import { drive } from '../../e2e/support/drive';
import { git } from '../../e2e/support/repository';
import { shareEngine, startWorld } from '../../e2e/support/world';
import { connect } from '../client/client';

shareEngine();

test("the app's session names its branch after the first prompt, and a command's keeps its name", async () => {
  const { turnwise, project, open } = await startWorld();
  const app = await connect(turnwise.data);
  const made = await app.api.sessions.create({ projectId: project.id, agent: 'shell' });
  const [clicked, scripted] = [drive(app.api, made.id, made.cwd), await open()];
  for (const session of [clicked, scripted]) await session.turn({ a: 'a\n' }, 'Fix the login');
  await clicked.turn({ b: 'b\n' }, 'Something else');
  const name = `turnwise/fix-the-login-${made.id.slice(0, 6)}`;
  await expect.poll(async () => (await clicked.now()).branch).toBe(name);
  expect([git(made.cwd, 'branch', '--show-current'), (await scripted.now()).branch]).toEqual([name, scripted.branch]);
  expect(await clicked.restore({ kind: 'undo', turn: 1 })).toMatchObject({ status: 'done' });
  app.close();
});

test('a rename and a switch are followed, and removing the worktree never commits to the base', async () => {
  const { api, repository, open } = await startWorld();
  const session = await open();
  git(session.cwd, 'branch', '--move', 'renamed');
  expect((await session.now()).branch).toBe('renamed');
  git(session.cwd, 'switch', '--detach');
  expect((await session.now()).branch).toBe('renamed');
  git(repository, 'switch', '--detach');
  git(session.cwd, 'switch', 'main');
  await session.turn({ a: 'a\n' });
  expect((await session.now()).branch).toBe('main');
  const { branch } = await api.sessions.close({ sessionId: session.id, removeWorktree: true });
  expect([git(repository, 'log', '--format=%s', 'main'), git(repository, 'show', `${branch}:a`)]).toEqual([
    'Start',
    'a',
  ]);
});

test.for([
  ['started on a branch', 'chosen', ''],
  ['deleted its own branch', undefined, 'delete'],
])(
  "a session that %s and switched to another of the user's leaves that as it is @slow",
  async ([, branch, deletes]) => {
    const { api, repository, open } = await startWorld();
    for (const name of ['chosen', 'other']) git(repository, 'branch', name);
    const session = await open({ branch });
    git(session.cwd, 'switch', 'other');
    if (deletes) git(session.cwd, 'branch', '--delete', session.branch);
    await session.turn({ a: 'a\n' });
    const closed = await api.sessions.close({ sessionId: session.id, removeWorktree: true });
    expect(git(repository, 'log', '--format=%s', 'other')).toBe('Start');
    expect(git(repository, 'show', `${closed.branch}:a`)).toBe('a');
  },
);
