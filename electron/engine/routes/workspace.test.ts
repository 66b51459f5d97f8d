import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { startWorld } from '../../../e2e/support/world';
import { followWorkspace } from '../../../shared/workspace';

/** Notes each update as it comes, and the workspace that they add up to. */
async function follow(api) {
  const seen = { updates: [], workspace: null };
  async function* noting(updates) {
    for await (const update of updates) {
      seen.updates.push(update);
      yield update;
    }
  }
  const workspaces = followWorkspace(noting(await api.engine.watch()));
  seen.workspace = (await workspaces.next()).value;
  void (async () => {
    for await (const workspace of workspaces) seen.workspace = workspace;
  })().catch(() => {});
  return seen;
}

test('a client gets every session once, and then only those that change', async () => {
  const { api, open, project } = await startWorld();
  const [closed, idle, busy] = [await open(), await open(), await open()];
  await closed.turn({ 'a.txt': 'a\n' });
  await api.sessions.close({ sessionId: closed.id });
  await expect.poll(async () => (await closed.now()).need).toBe(null);
  const seen = await follow(api);
  const agrees = () =>
    expect.poll(async () => JSON.stringify(await api.sessions.list()) === JSON.stringify(seen.workspace.sessions));

  await busy.turn({ 'b.txt': 'b\n' });
  await expect.poll(() => seen.workspace.sessions[2].added).toBe(1);
  const [first, ...later] = seen.updates;
  expect(first.sessions.map(({ id }) => id)).toEqual([closed.id, idle.id, busy.id]);
  expect([...new Set(later.flatMap(({ sessions }) => sessions.map(({ id }) => id)))]).toEqual([busy.id]);

  await api.sessions.rename({ sessionId: closed.id, name: 'Old' });
  await agrees().toBe(true);
  await api.settings.update({ retentionDays: 3 });
  await agrees().toBe(true);
  expect(seen.workspace.sessions[0]).toMatchObject({
    name: 'Old',
    expiresAt: (await closed.now()).closedAt + 3 * 864e5,
  });

  for (const { id } of [idle, busy]) await api.sessions.close({ sessionId: id });
  await api.projects.remove({ projectId: project.id });
  await expect.poll(() => seen.workspace.sessions).toEqual([]);
  await api.projects.add({ folder: project.root });
  await expect.poll(() => seen.workspace.sessions.length).toBe(3);
});

test('a session whose agent never started leaves the workspace again', async () => {
  const { api, open, repository } = await startWorld();
  const seen = await follow(api);
  // A file in the place of git's folder for worktrees makes `git worktree add` fail.
  writeFileSync(path.join(repository, '.git/worktrees'), '');
  await expect(open()).rejects.toThrow();
  await expect.poll(() => seen.updates.flatMap(({ removed }) => removed)).not.toEqual([]);
  expect([seen.workspace.sessions, await api.sessions.list()]).toEqual([[], []]);
});
