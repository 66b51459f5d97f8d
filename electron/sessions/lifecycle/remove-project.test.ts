import { expect, test } from 'vitest';
import { git, readFiles } from '../../../e2e/support/repository';
import { startWorld } from '../../../e2e/support/world';

test('a removed project loses nothing, stays away across a restart, and comes back with its sessions', async () => {
  const { turnwise, repository, api, project, open } = await startWorld();
  const [projectId, session] = [project.id, await open()];
  const { sessionId, cwd } = session;
  await session.turn({ 'cart.ts': 'cart\n' });
  await expect(api.projects.remove({ projectId })).rejects.toThrow('shop has an open session. Close it first.');

  await api.sessions.close({ sessionId });
  const onDisk = () => [readFiles(repository), readFiles(cwd), git(repository, 'for-each-ref')];
  const before = onDisk();
  await api.projects.remove({ projectId });
  expect((await (await api.engine.watch()).next()).value).toMatchObject({ projects: [], sessions: [] });
  await expect(api.sessions.resume({ sessionId })).rejects.toThrow('was removed from the list');
  await expect(open()).rejects.toThrow('was removed from the list');
  expect((await api.snapshots.sweep({})).expired).toEqual([]);

  await turnwise.json(['stop']);
  await turnwise.serve();
  const { api: next } = await turnwise.connect();
  expect([await next.projects.list(), await next.sessions.list()]).toEqual([[], []]);
  expect(onDisk()).toEqual(before);
  expect(await next.projects.add({ folder: repository })).toEqual(project);
  expect(await next.sessions.list()).toMatchObject([{ id: sessionId, state: 'closed' }]);
  expect(atob(await next.turns.patch({ sessionId, n: 1 }))).toContain('+cart');

  await next.projects.remove({ projectId });
  expect((await next.snapshots.sweep({ early: projectId })).expired).toEqual([sessionId]);
});
