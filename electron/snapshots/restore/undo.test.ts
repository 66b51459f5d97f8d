import { chmodSync, existsSync, mkdirSync, readdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { numbered } from '../testing/project';
import { start } from '../testing/start';

const posix = process.platform !== 'win32';

describe('undo', () => {
  test('takes back one turn, keeps later work, and oops brings it back', async () => {
    const p = await start({ 'tsconfig.json': '{}\n', 'src/a.ts': 'a\n', 'src/gone.ts': 'gone\n' });
    const turn = await p.turn(() => {
      p.write({ 'tsconfig.json': 'broken\n', 'new/deep/file.ts': 'new\n' });
      p.delete('src/gone.ts');
    });
    p.write({ 'src/a.ts': 'by hand\n' });
    const before = p.disk();

    expect(await p.undo(turn)).toMatchObject({ status: 'done', changes: { length: 3 } });
    expect([p.read('tsconfig.json'), p.read('src/gone.ts'), p.read('src/a.ts')]).toEqual([
      '{}\n',
      'gone\n',
      'by hand\n',
    ]);
    expect(existsSync(p.path('new'))).toBe(false);
    expect(await p.folder.capture()).toBe(p.lastRestore.result);

    await p.oops();
    expect(p.disk()).toEqual(before);
  });

  test.each([1, 2, 3])('keeps a later edit %i lines away', async (distance) => {
    const p = await start({ f: numbered(20) });
    const turn = await p.turn({ f: numbered(20, { 10: 'turn' }) });
    p.write({ f: numbered(20, { 10: 'turn', [10 + distance]: 'later' }) });
    await p.undo(turn);
    expect(p.read('f')).toBe(numbered(20, { [10 + distance]: 'later' }));
  });

  test('reports a later edit of the same line as a conflict and changes nothing', async () => {
    const p = await start({ 'é/f': numbered(20), other: 'old\n' });
    const turn = await p.turn({ 'é/f': numbered(20, { 10: 'turn' }), other: 'new\n' });
    p.write({ 'é/f': numbered(20, { 10: 'later' }) });
    const before = p.disk();
    expect(await p.undo(turn)).toMatchObject({ status: 'conflict', files: ['é/f'] });
    expect(p.disk()).toEqual(before);
    expect(p.lastRestore).toBeUndefined();
  });

  test('reverts the right one of two similar blocks', async () => {
    const block = (value, last = 'f') => `a\nb\nc\n${value}\nd\ne\n${last}\n`;
    const p = await start({ f: `first\n${block('old')}second\n${block('new')}` });
    const turn = await p.turn({ f: `first\n${block('new')}second\n${block('new')}` });
    p.write({ f: `first\n${block('new', 'later')}second\n${block('new')}` });
    await p.undo(turn);
    expect(p.read('f')).toBe(`first\n${block('old', 'later')}second\n${block('new')}`);
  });

  test('follows a later rename', async () => {
    const p = await start({ 'a.ts': numbered(20) });
    const turn = await p.turn({ 'a.ts': numbered(20, { 3: 'turn' }) });
    p.delete('a.ts');
    p.write({ 'lib/b.ts': numbered(20, { 3: 'turn', 18: 'later' }) });
    await p.undo(turn);
    expect([p.read('a.ts'), p.read('lib/b.ts')]).toEqual([undefined, numbered(20, { 18: 'later' })]);
  });

  test('carries a later edit back through a rename', async () => {
    const p = await start({ a: numbered(20) });
    const turn = await p.turn(() => p.move('a', 'b'));
    p.write({ b: numbered(20, { 5: 'later' }) });
    await p.undo(turn);
    expect([p.read('a'), p.read('b')]).toEqual([numbered(20, { 5: 'later' }), undefined]);
  });

  test('leaves a later file in a directory that the turn renamed', async () => {
    const p = await start({ 'old/a': numbered(9), 'old/b': numbered(5, { 1: 'b' }) });
    const turn = await p.turn(() => p.move('old', 'new'));
    p.write({ 'new/later': 'later\n' });
    await p.undo(turn);
    expect(Object.keys(p.disk()).sort()).toEqual(['new/later', 'old/a', 'old/b']);
  });

  test('removes the directories that the turn made, but not an empty one that was there before', async () => {
    const p = await start({ a: 'a\n' });
    mkdirSync(p.path('uploads'));
    await p.undo(await p.turn({ 'uploads/made/f': 'f\n' }));
    expect(readdirSync(p.path('uploads'))).toEqual([]);
  });

  test('takes back a rename that changes only the case', async () => {
    const p = await start({ 'Src/File': numbered(9) });
    const turn = await p.turn(() => [p.move('Src/File', 'Src/file'), p.move('Src', 'src')]);
    await p.undo(turn);
    expect(Object.keys(p.disk())).toEqual(['Src/File']);
    await p.oops();
    expect(Object.keys(p.disk())).toEqual(['src/file']);
  });

  test('merges CRLF files without touching their line endings', async () => {
    const crlf = (edits) => numbered(9, edits).replaceAll('\n', '\r\n');
    const p = await start({ f: crlf({}) });
    const turn = await p.turn({ f: crlf({ 2: 'turn' }) });
    p.write({ f: `${crlf({ 2: 'turn' })}lf\n` });
    await p.undo(turn);
    expect(p.read('f')).toBe(`${crlf({})}lf\n`);
  });

  test('restores a binary, and calls a later change to it a conflict', async () => {
    const p = await start({ bin: Buffer.from([0, 255, 1]) });
    const before = p.disk();
    const turn = await p.turn({ bin: Buffer.from([0, 254, 2]) });
    await p.undo(turn);
    expect(p.disk()).toEqual(before);
    p.write({ bin: Buffer.from([0, 3]) });
    expect(await p.undo(turn)).toMatchObject({ status: 'conflict', files: ['bin'] });
  });

  test('swaps files and directories both ways', async () => {
    const p = await start({ file: 'file\n', 'dir/deep/a': 'a\n' });
    const before = p.disk();
    const turn = await p.turn(() => {
      p.delete('file');
      p.delete('dir');
      p.write({ 'file/inner': 'inner\n', dir: 'now a file\n' });
    });
    const after = p.disk();
    await expect(p.undo({ ...turn, file: 'file' })).rejects.toThrow('between a file and a folder');
    await p.undo(turn);
    expect(p.disk()).toEqual(before);
    await p.oops();
    expect(p.disk()).toEqual(after);
  });

  test('names a deleted file whose place a later directory took', async () => {
    const p = await start({ thing: 'file\n' });
    const turn = await p.turn(() => p.delete('thing'));
    p.write({ 'thing/inner': 'inner\n' });
    expect(await p.undo(turn)).toMatchObject({ status: 'conflict', files: ['thing'] });
  });

  test('takes back one file of a turn, under either name of a rename', async () => {
    const p = await start({ a: 'a\n', b: 'b\n', old: numbered(9) });
    const turn = await p.turn(() => {
      p.write({ a: 'A\n', b: 'B\n' });
      p.move('old', 'new');
    });
    await p.undo({ ...turn, file: 'a' });
    await p.undo({ ...turn, file: 'old' });
    expect(['a', 'b', 'old', 'new'].map((name) => p.read(name))).toEqual(['a\n', 'B\n', numbered(9), undefined]);
    await expect(p.undo({ ...turn, file: 'c' })).rejects.toThrow('did not change c');
  });

  test('a preview, an empty turn and a second undo write and record nothing', async () => {
    const p = await start({ a: 'a\n' });
    const hooks = { onPlanned: vi.fn(), onApplied: vi.fn() };
    const empty = await p.turn({});
    const turn = await p.turn({ a: 'A\nB\n' });
    expect(await p.undo(turn, { ...hooks, dryRun: true })).toMatchObject({
      status: 'preview',
      changes: [{ path: 'a', added: 1, removed: 2 }],
      notes: ['Ignored files are not restored.'],
    });
    expect(await p.undo(empty, hooks)).toMatchObject({ status: 'done', changes: [] });
    expect(p.read('a')).toBe('A\nB\n');
    await p.undo(turn);
    expect(await p.undo(turn, hooks)).toMatchObject({ status: 'done', changes: [] });
    expect(hooks.onPlanned).not.toHaveBeenCalled();
    expect(hooks.onApplied).not.toHaveBeenCalled();
  });
});

describe.runIf(posix)('links, modes and names', () => {
  test('restores links, and never writes through one', async () => {
    const p = await start({ 'dir/f': 'inside\n', 'target/f': 'target\n', plain: 'plain\n' });
    symlinkSync('nowhere', p.path('link'));
    const before = p.disk();
    const turn = await p.turn(() => {
      for (const name of ['dir', 'link', 'plain']) p.delete(name);
      symlinkSync('target', p.path('dir'));
      symlinkSync('target/f', p.path('plain'));
      p.write({ link: 'a file\n' });
    });
    const after = p.disk();
    await p.undo(turn);
    expect(p.disk()).toEqual(before);
    await p.oops();
    expect(p.disk()).toEqual(after);
  });

  test('keeps private modes and execute bits, with core.fileMode off', async () => {
    const p = await start({ 'keys/secret': 's\n', edited: 'e\n', 'run.sh': 'r\n', opened: 'o\n' });
    p.git('config', 'core.fileMode', 'false');
    const modes = { 'keys/secret': 0o600, keys: 0o700, edited: 0o600, 'run.sh': 0o755, opened: 0o400 };
    for (const [name, mode] of Object.entries(modes)) chmodSync(p.path(name), mode);
    const before = p.disk();
    const turn = await p.turn(() => {
      p.delete('keys');
      p.write({ edited: 'E\n' });
      chmodSync(p.path('run.sh'), 0o644);
      chmodSync(p.path('opened'), 0o644);
    });
    const after = p.disk();
    expect(await p.changed(turn)).toEqual([
      'modified edited',
      'deleted keys/secret',
      'modified opened',
      'modified run.sh',
    ]);
    await p.undo(turn);
    expect(p.disk()).toEqual(before);
    expect(statSync(p.path('keys')).mode & 0o777).toBe(0o700);
    await p.oops();
    expect(p.disk()).toEqual(after);
  });

  test('keeps a later chmod while it takes back the content', async () => {
    const p = await start({ f: 'old\n' });
    const turn = await p.turn({ f: 'new\n' });
    chmodSync(p.path('f'), 0o700);
    await p.undo(turn);
    expect(p.disk()).toEqual({ f: '700 old\n' });
  });

  test('handles odd names', async () => {
    const names = [
      'new\nline',
      'e\u0301',
      '-rf',
      '*',
      '[a]',
      ':(top)x',
      ':!y',
      'tab\t"q"',
      'back\\slash',
      ' 日本 /語',
      '__proto__x',
    ];
    const p = await start({ '.gitignore': '*.log\n' });
    const writeAll = (content) => {
      p.write(Object.fromEntries(names.map((name) => [name, `${name} ${content}`])));
      if (process.platform === 'linux') writeFileSync(Buffer.from(`${p.root}/\xff\xfe`, 'latin1'), content);
    };
    const added = await p.turn(() => writeAll('one'));
    const before = p.disk();
    const edited = await p.turn(() => writeAll('two'));
    expect(await p.changed(edited)).toEqual(expect.arrayContaining(names.map((name) => `modified ${name}`)));
    await p.undo(edited);
    expect(p.disk()).toEqual(before);
    await p.undo(added);
    expect(Object.keys(p.disk())).toEqual(['.gitignore']);
  });
});
