// These hold on every disk. They find the most where TMPDIR ignores case, as on macOS and Windows.
import { existsSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { Project } from '../testing/project';

async function open(files) {
  const project = new Project().init(files);
  onTestFinished(() => project.remove());
  await project.open();
  return project;
}

const respell = (project, from, to) => {
  project.move(from, 'between');
  project.move('between', to);
};

test.each([
  ['a file', (p) => respell(p, 'Readme.md', 'README.md')],
  ['a file, beyond ASCII', (p) => respell(p, 'Émile.txt', 'émile.txt')],
  ['a file, in its Unicode form', (p) => respell(p, 'Émile.txt', 'Émile.txt'.normalize('NFD'))],
  ['a folder', (p) => respell(p, 'Src', 'src')],
  ['two folders deep', (p) => [respell(p, 'Src/Lib', 'Src/lib'), respell(p, 'Src', 'SRC')]],
  ['a file that is also edited', (p) => [respell(p, 'Readme.md', 'README.md'), p.write({ 'README.md': 'new' })]],
  ['a file that becomes a folder', (p) => [p.delete('Readme.md'), p.write({ 'readme.md/a': 'new' })]],
  ['a folder that becomes a file', (p) => [p.delete('Src'), p.write({ src: 'new' })]],
])('a new spelling of %s is recorded, undone and brought back', async (_, change) => {
  const project = await open({ 'Readme.md': 'read', 'Émile.txt': 'émile', 'Src/a.ts': 'a', 'Src/Lib/b.ts': 'b' });
  const before = project.disk();
  const turn = await project.turn(() => change(project));
  const after = project.disk();
  expect(Object.keys(after)).not.toEqual(Object.keys(before));

  expect(await project.undo(turn)).toMatchObject({ status: 'done' });
  expect(project.disk()).toEqual(before);
  expect(await project.oops()).toMatchObject({ status: 'done' });
  expect(project.disk()).toEqual(after);
});

test.each([
  ['captured', ''],
  ['ignored', '/NOTES.md'],
])('a file does not come back over a newer, %s one of another spelling', async (_, rule) => {
  const project = await open({ 'notes.md': 'old' });
  const ignoresCase = existsSync(project.path('NOTES.md'));
  const turn = await project.turn(() => project.delete('notes.md'));
  project.write({ '.git/info/exclude': rule, 'NOTES.md': 'new' });

  expect(await project.undo(turn)).toMatchObject({ status: ignoresCase ? 'refused' : 'done' });
  expect([project.read('NOTES.md'), project.read('notes.md')]).toEqual(['new', ignoresCase ? 'new' : 'old']);
});

test('a second spelling does not come back over one that was just restored', async () => {
  const project = await open({ 'notes.md': 'old' });
  const ignoresCase = existsSync(project.path('NOTES.md'));
  const first = await project.turn(() => project.delete('notes.md'));
  project.write({ 'NOTES.md': 'new' });
  const second = await project.turn(() => project.delete('NOTES.md'));
  await project.undo(first);

  expect(await project.undo(second)).toMatchObject({ status: ignoresCase ? 'refused' : 'done' });
  expect(project.read('notes.md')).toBe('old');
});

test('a restore that fails at its very end gives every name its spelling back', async () => {
  const project = await open({ 'Readme.md': 'read', 'Src/a.ts': 'a', '.gitignore': '*.log' });
  project.write({ 'Src/kept.log': 'ignored' });
  const turn = await project.turn(() => [respell(project, 'Readme.md', 'README.md'), respell(project, 'Src', 'src')]);
  const after = project.disk();
  const onApplied = () => Promise.reject(new Error('No room'));

  await expect(project.undo(turn, { onApplied })).rejects.toThrow('Nothing was changed');
  expect(project.disk()).toEqual(after);
});
