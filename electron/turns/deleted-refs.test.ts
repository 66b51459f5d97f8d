import { expect, test } from 'vitest';
import { git, writeFiles } from '../../e2e/support/repository';
import { startWorld } from '../../e2e/support/world';

test('a turn lists the deleted branches and stashes whose commits nothing else holds', async () => {
  const { api, open } = await startWorld({ a: 'a\n' });
  const session = await open();
  const run = (...args) => git(session.cwd, ...args).trim();
  const commit = (message) => run('commit-tree', '-p', 'HEAD', '-m', message, 'HEAD^{tree}');
  const stash = (text) => (writeFiles(session.cwd, { a: text }), run('stash'), run('rev-parse', 'stash'));
  const [unmerged, older] = [commit('unmerged'), stash('older\n'), stash('newer\n')];
  for (const [name, tip] of Object.entries({
    unmerged,
    merged: 'HEAD',
    renamed: commit('renamed'),
    moved: commit('moved'),
  }))
    run('branch', name, tip);

  await api.turns.start(session);
  run('branch', '-D', 'unmerged', 'merged');
  run('branch', '-m', 'renamed', 'other');
  run('branch', '-f', 'moved', 'HEAD');
  run('stash', 'drop', 'stash@{1}');
  expect((await api.turns.end(session)).notCovered).toEqual([
    { path: 'refs/heads/unmerged', reason: 'deleted-ref', commit: unmerged },
    { path: 'refs/stash', reason: 'deleted-ref', commit: older },
  ]);

  await api.turns.start(session);
  run('stash', 'pop');
  expect(await api.turns.end(session)).toMatchObject({ files: ['a'], notCovered: [] });
});
