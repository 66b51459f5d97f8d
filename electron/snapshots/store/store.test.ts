import { randomBytes } from 'node:crypto';
import { readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { NEXT_GIT } from '../../../e2e/support/next-git';
import { Refusal } from '../../base/refusal';
import { numbered } from '../testing/project';
import { start } from '../testing/start';

const MEGABYTE = 1 << 20;
const inStore = (p, ...args) => p.git(`--git-dir=${p.storeDir}`, ...args);
const looseFile = (p, id) => join(p.storeDir, 'objects', id.slice(0, 2), id.slice(2));
const randomFiles = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`dir${index % 7}/${index}`, randomBytes(500)]));

async function editedEveryWay() {
  const p = await start({ edit: 'a\nb\n', gone: 'gone\n', old: numbered(20), bin: Buffer.from([0, 1]) });
  const turn = await p.turn(() => {
    p.delete('gone');
    p.delete('old');
    p.write({ edit: 'a\nB\nc\n', né: numbered(20, { 1: 'first' }), bin: Buffer.from([0, 255, 2]), ':add': '' });
  });
  return { p, turn };
}

describe('reading', () => {
  test('changes give each file its status, line counts and versions', async () => {
    const { p, turn } = await editedEveryWay();
    const changes = await p.store.changes(turn.pre, turn.post);
    expect(changes).toMatchObject([
      { path: ':add', status: 'added', added: 0, before: null, oldPath: null },
      { path: 'bin', status: 'modified', binary: true, added: 0, removed: 0 },
      { path: 'edit', status: 'modified', binary: false, added: 2, removed: 1, after: { mode: '100644' } },
      { path: 'gone', status: 'deleted', removed: 1, after: null },
      { path: 'né', status: 'renamed', oldPath: 'old', added: 1, removed: 1 },
    ]);
    expect(await p.store.file(changes[0].after.blob)).toEqual({ kind: 'text', text: '' });
    expect(await p.store.file(changes[1].after.blob)).toEqual({ kind: 'binary', bytes: 3 });
    expect(await p.store.file(changes[2].before.blob)).toEqual({ kind: 'text', text: 'a\nb\n' });
  });

  test('a patch applies with git', async () => {
    const { p, turn } = await editedEveryWay();
    const after = p.disk();
    await p.back(turn.pre);
    writeFileSync(p.path('../turn.patch'), await p.store.patch(turn.pre, turn.post));
    p.git('apply', '../turn.patch');
    expect(p.disk()).toEqual(after);
  });

  test('a large file is restored whole, but not shown', async () => {
    const content = randomBytes(5 * MEGABYTE).toString('hex');
    const p = await start();
    const { pre, post } = await p.turn({ large: content });
    const [{ after }] = await p.store.changes(pre, post);
    expect(await p.store.file(after.blob)).toEqual({ kind: 'too-large', bytes: 10 * MEGABYTE });
    await p.back(pre);
    await p.oops();
    expect(p.read('large') === content).toBe(true);
  });
});

describe('a missing or damaged snapshot', () => {
  test.each(['1'.repeat(40), '4b825dc642cb6eb9a060e54bf8d69288fbee4904', '', '--all', 'a\nb'])(
    '%j is an error, never an empty tree',
    async (id) => {
      const p = await start({ a: 'a\n' });
      const good = await p.folder.capture();
      const uses = [
        () => p.back(id),
        () => p.undo({ pre: id, post: good }),
        () => p.undo({ pre: good, post: id }),
        () => p.store.changes(id, good),
        () => p.store.patch(good, id),
        () => p.store.notCovered(id),
        () => p.store.file(id),
      ];
      for (const use of uses) await expect(use()).rejects.toThrow('missing or damaged');
      expect(p.read('a')).toBe('a\n');
    },
  );

  const harms = { removed: (file) => rmSync(file), garbled: (file) => writeFileSync(file, 'garbage') };
  const parts = ['', ':meta.json', ':files', ':files/dir', ':files/dir/f'];

  test.each(Object.keys(harms).flatMap((harm) => parts.map((part) => [part, harm])))(
    'changes nothing when <snapshot>%s is %s',
    async (part, harm) => {
      const p = await start({ a: 'a\n', 'dir/f': 'f\n' });
      const turn = await p.turn(() => p.commit({ a: 'A\n', 'dir/f': 'F\n' }));
      const before = p.disk();
      harms[harm](looseFile(p, inStore(p, 'rev-parse', turn.pre + part)));
      await expect(p.undo(turn)).rejects.toThrow('missing or damaged');
      await expect(p.back(turn.pre)).rejects.toThrow(Refusal);
      expect(p.disk()).toEqual(before);
    },
  );

  test('nothing is replaced whose safety copy is lost, until it has been stored again', async () => {
    const p = await start({ f: 'old\n' });
    const turn = await p.turn({ f: 'only copy\n' });
    rmSync(looseFile(p, inStore(p, 'rev-parse', `${turn.post}:files/f`)));
    await expect(p.back(turn.pre)).rejects.toThrow('missing or damaged');
    expect(p.read('f')).toBe('only copy\n');
    await p.back(turn.pre);
    await p.oops();
    expect(p.read('f')).toBe('only copy\n');
  });
});

describe('keeping', () => {
  test('names can be overwritten, and a failed one harms no other', async () => {
    const p = await start();
    const { pre, post } = await p.turn({ a: 'a\n' });
    const results = await Promise.allSettled([
      p.store.keep('s', 'latest', pre),
      p.store.keep('s', 'missing', '1'.repeat(40)),
      p.store.keep('s', 'zero', '0'.repeat(40)),
      p.store.keep('s', 'a b', pre),
      p.store.keep('s', 'latest', post),
    ]);
    expect(results.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'rejected', 'rejected', 'fulfilled']);
    expect(inStore(p, 'for-each-ref')).toBe(`${post} tree\trefs/turns/s/latest`);
  });

  test('the store is private, and opens past what a crash left', async () => {
    const p = await start();
    const snapshot = await p.folder.capture();
    await p.store.close();
    p.write({ '../store/refs/turns/s/latest.lock': '', '../store/objects/pack/tmp_pack_abc': 'part' });
    await p.open();
    await p.store.keep('s', 'latest', snapshot);
    expect(readdirSync(join(p.storeDir, 'objects', 'pack'))).toEqual([]);
    expect(process.platform === 'win32' ? 0 : statSync(p.storeDir).mode & 0o077).toBe(0);
  });

  test.runIf(NEXT_GIT)(
    'a new store keeps its refs in files, and one with a reftable opens past its locks',
    async () => {
      const p = await start();
      expect(inStore(p, 'rev-parse', '--show-ref-format', '--show-object-format')).toBe('files\nsha1');
      const snapshot = await p.folder.capture();
      await p.store.keep('s', 'old', snapshot);
      await p.store.close();
      inStore(p, 'refs', 'migrate', '--ref-format=reftable');
      p.write({ '../store/reftable/tables.list.lock': '' });
      await p.open();
      await p.store.keep('s', 'new', snapshot);
      expect(inStore(p, 'for-each-ref', '--format=%(objectname) %(refname:lstrip=3)')).toBe(
        `${snapshot} new\n${snapshot} old`,
      );
    },
  );

  test('a second worktree stores no content twice, even when both start together', async () => {
    const p = await start(randomFiles(300));
    p.git('worktree', 'add', '-q', '../second');
    await Promise.all([p.folder.capture(), p.track(p.path('../second')).capture()]);
    const counts = Object.fromEntries(
      inStore(p, 'count-objects', '-v')
        .split('\n')
        .map((line) => line.split(': ')),
    );
    const distinct = inStore(p, 'cat-file', '--batch-all-objects', '--batch-check').split('\n').length;
    expect(Number(counts.count) + Number(counts['in-pack'])).toBe(distinct);
  });
});

describe('garbage collection', () => {
  test('frees what only a forgotten session held', async () => {
    const p = await start({ a: 'a\n' });
    const { pre, post } = await p.turn({ large: randomBytes(2 * MEGABYTE), ...randomFiles(120) });
    await p.store.keep('s10', '001/pre', pre);
    await p.store.keep('s1', '001/post', post);
    await p.folder.close();
    await p.store.collectGarbage();
    expect(await p.store.size()).toBeGreaterThan(2 * MEGABYTE);

    await p.store.forget('s1');
    await p.store.forget('never-kept');
    await p.store.collectGarbage();
    expect(await p.store.size()).toBeLessThan(MEGABYTE / 10);
    expect(p.filesIn(pre)).toEqual(['a']);
    await expect(p.store.changes(pre, post)).rejects.toThrow(Refusal);
    await expect(p.store.keep('s1', 'again', post)).rejects.toThrow(Refusal);

    await p.store.forget('s10');
    await p.store.collectGarbage();
    expect(inStore(p, 'count-objects', '-v')).toMatch(/count: 0\n.*in-pack: 0/s);
  });

  test('spares snapshots that are not kept yet, and those taken while it runs', async () => {
    const p = await start(randomFiles(200));
    const snapshots = [await p.folder.capture()];
    for (let round = 0; round < 5; round++) {
      let collected = false;
      const collection = p.store.collectGarbage().finally(() => (collected = true));
      do snapshots.push((await p.turn({ [`dir0/${snapshots.length % 3}`]: randomBytes(50) })).post);
      while (!collected);
      await collection;
    }
    for (const [index, snapshot] of snapshots.entries()) await p.store.keep('s', String(index), snapshot);
    expect(inStore(p, 'fsck', '--strict', '--no-dangling')).toBe('');
    expect(await p.back(snapshots[0])).toMatchObject({ status: 'done' });
  });

  test('content that was collected is stored again when it returns', async () => {
    const p = await start();
    await p.store.keep('s', 'old', (await p.turn({ f: 'returns\n' })).post);
    await p.store.collectGarbage();
    await p.turn({ f: 'other\n' }).then(({ pre }) => p.store.keep('s', 'old', pre));
    await p.store.forget('s');
    await p.store.collectGarbage();
    const { post } = await p.turn({ f: 'returns\n' });
    expect(inStore(p, 'cat-file', 'blob', `${post}:files/f`)).toBe('returns');
  });
});
