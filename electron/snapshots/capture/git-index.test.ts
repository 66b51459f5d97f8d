import { readdirSync, statSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { dividingTime } from '../../base/file-times';
import { intercept } from '../testing/intercept';
import { Project } from '../testing/project';

const MANY = Object.fromEntries(Array.from({ length: 600 }, (_, n) => [`m/${n % 7}/${n}.txt`, `${n}\n`]));

/** A checkout that git has just written, large enough for a scan to read the index. */
async function checkedOut(files, prepare = () => {}, format = 'sha1') {
  const p = new Project();
  onTestFinished(() => p.remove());
  p.write({ ...MANY, ...files });
  p.git('init', '-q', `--object-format=${format}`);
  prepare(p);
  p.git('add', '-A', '--force');
  p.git('commit', '-qm', 'All');
  for (const name of readdirSync(p.root)) if (name !== '.git') p.delete(name);
  p.git('reset', '--hard', '-q');
  await dividingTime();
  p.git('update-index', '--force-write-index');
  await p.open();
  return p;
}

/** Captures, checks the snapshot against the disk, and gives those of the files in `z/` that were opened. */
async function readByCapture(p) {
  const opened = [];
  const stop = intercept('openSync', (file) => opened.push(path.relative(p.root, file)));
  const snapshot = await p.folder.capture().finally(stop);
  const names = p.filesIn(snapshot);
  const ids = p.git(`--git-dir=${p.storeDir}`, 'ls-tree', '-r', '--object-only', `${snapshot}:files`);
  expect(ids).toBe(p.git(`--git-dir=${p.storeDir}`, 'hash-object', '--no-filters', ...names));
  p.git(`--git-dir=${p.storeDir}`, 'rev-list', '--objects', '--quiet', snapshot);
  return opened.filter((file) => file.startsWith('z/')).sort((a, b) => (a < b ? -1 : 1));
}

test.for(['2', '4'])('a file is read only if git cannot vouch for its bytes (index version %s)', async (version) => {
  const files = {
    '.gitattributes': '*.rot filter=rot\n*.bat eol=crlf\n*.id ident\n',
    [`z/${'long'.repeat(50)}`]: 'long\n',
    'z/plain é': 'plain\n',
    'z/same-size.rot': 'secret\n',
    'z/run.bat': 'a\nb\n',
    'z/stamp.id': '$Id$\n',
    'z/edited': 'old\n',
    'z/one/swapped': 'one\n',
    'z/two/swapped': 'two\n',
  };
  const p = await checkedOut(files, (one) => {
    const config = (...args) => one.git('config', ...args);
    config('index.version', version);
    for (const way of ['clean', 'smudge']) config(`filter.rot.${way}`, 'tr a-z n-za-m');
  });
  const { atime, mtime } = statSync(p.path('z/edited'));
  p.write({ 'z/edited': 'new\n', 'z/intended': 'soon\n' });
  utimesSync(p.path('z/edited'), atime, mtime);
  p.move('z/one', 'z/spare');
  p.move('z/two', 'z/one');
  p.move('z/spare', 'z/two');
  p.git('add', '--intent-to-add', 'z/intended');

  expect(await readByCapture(p)).toEqual(
    ['edited', 'intended', 'one/swapped', 'run.bat', 'same-size.rot', 'stamp.id', 'two/swapped'].map(
      (name) => `z/${name}`,
    ),
  );
});

test('line ends that a setting converted stay as they are on disk, also once the setting is gone', async () => {
  const p = await checkedOut({ 'z/text': 'a\n', 'z/binary': '\0\n' }, (one) =>
    one.git('config', 'core.autocrlf', 'true'),
  );
  p.git('config', 'core.autocrlf', 'false');
  expect(await readByCapture(p)).toEqual(['z/text']);
});

test('the files are read where git lacks their blobs, or has ids of another kind', async () => {
  const lacking = await checkedOut({ 'z/a': 'lost\n' });
  lacking.delete(`.git/objects/${lacking.git('rev-parse', 'HEAD:z/a').replace(/^../, '$&/')}`);
  expect(await readByCapture(lacking)).toEqual(['z/a']);
  expect(await readByCapture(await checkedOut({ 'z/a': 'a\n' }, undefined, 'sha256'))).toEqual(['z/a']);
});

test('rules apply to what the index does not track, and to a file once it has left the index', async () => {
  const p = await checkedOut({ '.gitignore': 'z/\n', 'z/config': 'sample\n' });
  p.write({ 'z/secret': 'key\n' });
  const inZ = async () => p.filesIn(await p.folder.capture()).filter((file) => file.startsWith('z/'));
  expect(await inZ()).toEqual(['z/config']);
  p.git('rm', '-q', '--cached', 'z/config');
  expect(await inZ()).toEqual([]);
});
