import { cpSync, existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createRepository, git } from '../../../e2e/support/repository';
import { startWorld } from '../../../e2e/support/world';

test("a deleted session's kept clone goes at a clean-up, once its commits are pushed @slow", async () => {
  const { api, repository, open } = await startWorld();
  createRepository(`${repository}-lib`, { lib: 'one' });
  git(repository, '-c', 'protocol.file.allow=always', 'submodule', 'add', `${repository}-lib`, 'lib');
  git(repository, 'commit', '--message=Add the library');
  const session = await open();
  await session.turn(() => git(path.join(session.cwd, 'lib'), 'commit', '--allow-empty', '--message=Own'));
  await api.sessions.close({ ...session, removeWorktree: true, force: true });
  const modules = path.join(repository, '.git/turnwise-modules');
  const kept = path.join(modules, path.basename(session.cwd), 'lib');
  cpSync(path.dirname(kept), path.join(modules, 'of-another-data-folder'), { recursive: true });
  await api.sessions.delete({ sessionId: session.id, force: true });
  await api.snapshots.sweep({});
  expect(git(kept, 'log', '-1', '--format=%s')).toBe('Own');

  git(kept, 'push', 'origin', 'HEAD:refs/heads/late');
  await api.snapshots.sweep({ dryRun: true });
  expect(existsSync(kept)).toBe(true);
  expect((await api.snapshots.sweep({})).freedBytes).toBeGreaterThan(0);
  expect(readdirSync(modules)).toEqual(['of-another-data-folder']);
});
