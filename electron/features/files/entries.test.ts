import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readFiles, writeFiles } from '../../../e2e/support/repository';
import { shareEngine, startWorld } from '../../../e2e/support/world';
import { MAX_MATCHES } from '../../../shared/files';

shareEngine();

test('creating, renaming and deleting replace nothing, and a deletion can be taken back @posix', async () => {
  const { api, open } = await startWorld({ a: 'a', 'dir/b': 'b', '.gitignore': '.env\n' });
  const session = await open();
  const at = (file, more) => ({ ...session, path: file, ...more });
  writeFiles(session.cwd, { 'dir/.env': 'KEY=1' });
  symlinkSync('a', path.join(session.cwd, 'link'));
  await api.files.create(at('new/deep/c'));
  await api.files.create(at('empty/'));
  await api.files.rename(at('dir', { to: 'empty/dir' }));
  await api.files.delete(at('link'));
  await expect(api.files.create(at('a'))).rejects.toThrow('already there');
  await expect(api.files.create(at('a/b'))).rejects.toThrow('a file stands');
  await expect(api.files.rename(at('a', { to: 'new/deep/c' }))).rejects.toThrow('already there');
  await expect(api.files.rename(at('new', { to: 'new/inner' }))).rejects.toThrow('into itself');
  await expect(api.files.rename(at('a', { to: '../a' }))).rejects.toThrow('outside');
  for (const name of ['', '.', 'new/..', '.git'])
    await expect(api.files.delete(at(name))).rejects.toThrow(/name|own files/);

  const before = readFiles(session.cwd);
  expect(before).toMatchObject({ a: 'a', 'new/deep/c': '', 'empty/dir/b': 'b', 'empty/dir/.env': 'KEY=1' });
  const id = await api.files.delete(at('empty'));
  expect(readFiles(session.cwd)['empty/dir/.env']).toBeUndefined();
  await api.files.undelete(at('empty', { id }));
  expect(readFiles(session.cwd)).toEqual(before);

  await api.files.keepDraft(at('empty/dir/b', { draft: { text: 'x', base: '', style: { bom: false, eol: '\n' } } }));
  await expect(api.files.delete(at('empty'))).rejects.toThrow('empty/dir/b has unsaved edits');
});

test('a search takes its text as it is, and leaves ignored files out', async () => {
  const { api, open } = await startWorld({ 'é.ts': 'one\r\n  -e Total(*)\r\n', '.gitignore': 'out\n' });
  const session = await open();
  writeFiles(session.cwd, { new: `${'x'.repeat(999)}-e total(*)`, out: '-e total(*)', many: 'row\n'.repeat(50_000) });
  const search = (text) => api.files.search({ ...session, text });
  const exact = { path: 'é.ts', line: 2, text: '-e Total(*)' };
  expect(await search('-e total(*)')).toEqual([{ path: 'new', line: 1, text: `…${'x'.repeat(30)}-e total(*)` }, exact]);
  expect([await search('Total('), await search('nowhere')]).toEqual([[exact], []]);
  expect(await search('row')).toHaveLength(MAX_MATCHES);
});
