import { existsSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { toBytes } from '../../../base/byte-paths';
import { Project } from '../../../snapshots/testing/project';
import { requireRoom } from './checkout';

const version = { mode: '100644', blob: '0'.repeat(40) };
const renaming = (from, to) => [
  { path: toBytes(from), before: version, after: null },
  { path: toBytes(to), before: null, after: version },
];

test('a change of spelling lands on any disk, but never over a file of the user that has the new spelling', async () => {
  const project = new Project().init({ 'Local.json': 'tracked', 'Émile.txt': 'tracked', Docs: 'tracked' });
  onTestFinished(() => project.remove());
  const edits = [
    ...renaming('Local.json', 'local.json'),
    ...renaming('Émile.txt', 'émile.txt'),
    ...renaming('Docs', 'docs/a.md'),
  ];
  await expect(requireRoom(project.root, edits)).resolves.toBeUndefined();

  if (existsSync(project.path('local.json'))) return;
  project.write({ 'local.json': 'secret' });
  await expect(requireRoom(project.root, edits)).rejects.toThrow('This would overwrite local.json');
});
