import {
  chmodSync,
  existsSync,
  linkSync,
  lstatSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { git, writeFiles } from '../../../e2e/support/repository';
import { startWorld } from '../../../e2e/support/world';

async function setUp(files, request) {
  const world = await startWorld(files);
  const session = await world.open(request);
  const { sessionId, cwd } = session;
  const read = (file) => world.api.files.read({ sessionId, path: file });
  const save = (file, text, base, style = { bom: false, eol: '\n' }) =>
    world.api.files.save({ sessionId, path: file, draft: { text, base, style } });
  const at = (file) => path.join(cwd, file);
  return { ...world, session, sessionId, cwd, read, save, at, onDisk: (file) => readFileSync(at(file), 'utf8') };
}

test('a save keeps the form of the file, never replaces a version that it has not seen, and names a running turn @posix', async () => {
  const { api, session, sessionId, cwd, read, save, at, onDisk } = await setUp({ 'run.sh': '\ufeffa\r\nb\nc\r\nend' });
  chmodSync(at('run.sh'), 0o750);
  symlinkSync('run.sh', at('link'));
  const first = await read('link');
  expect(first).toMatchObject({ text: 'a\nb\nc\nend', mixed: true });
  const saved = await save('link', 'a\nb\nnew\nc\nend', first.version);
  expect(saved).toEqual({ status: 'saved', file: await read('run.sh'), turn: null });
  expect(onDisk('run.sh')).toBe('\ufeffa\r\nb\nnew\r\nc\r\nend');
  expect(lstatSync(at('run.sh')).mode & 0o777).toBe(0o750);
  expect(lstatSync(at('link')).isSymbolicLink()).toBe(true);

  await api.turns.start({ sessionId });
  writeFiles(cwd, { 'run.sh': 'the agent’s\n' });
  const refused = await save('run.sh', 'mine\n', saved.file.version);
  expect(refused).toMatchObject({ status: 'changed', file: { text: 'the agent’s\n' } });
  expect(onDisk('run.sh')).toBe('the agent’s\n');
  const both = await Promise.all(['one\n', 'two\n'].map((text) => save('run.sh', text, refused.file.version)));
  expect(both).toMatchObject([{ status: 'saved', turn: 'turn 1' }, { status: 'changed' }]);
  await api.turns.end({ sessionId });

  // A save that comes during a restore waits, and then finds that the file has moved on.
  const undoing = session.restore({ kind: 'undo', turn: 1 });
  await api.settings.get();
  const late = await save('run.sh', 'late\n', both[0].file.version);
  expect([(await undoing).status, late.status, late.file.version]).toEqual(['done', 'changed', saved.file.version]);

  rmSync(at('run.sh'));
  expect(await save('run.sh', 'x\n', saved.file.version)).toMatchObject({
    status: 'changed',
    file: { kind: 'missing' },
  });
  await save('new/run.sh', 'x\n', 'missing', { bom: true, eol: '\r\n' });
  expect(onDisk('new/run.sh')).toBe('\ufeffx\r\n');
  chmodSync(at('new/run.sh'), 0o444);
  await expect(save('new/run.sh', 'y', (await read('new/run.sh')).version)).rejects.toThrow(/read-only/);
  expect(readdirSync(cwd).sort()).toEqual(['.git', 'link', 'new']);
});

test('what cannot be edited safely is refused with its reason, and no route leaves the folder @posix', async () => {
  const { api, turnwise, sessionId, cwd, read, save, at } = await setUp({ 'a.txt': 'a\n' }, { worktree: false });
  writeFiles(turnwise.home, { 'beside/note.txt': 'private' });
  writeFiles(cwd, { 'x.png': Buffer.from([1, 0]), 'latin.txt': Buffer.from([0xe9]), big: 'x'.repeat(2 ** 21 + 1) });
  const links = { out: '../beside', hooks: '.git', nowhere: '../beside/new.txt', loop: 'loop' };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, at(name));

  const content = { 'x.png': /binary/, 'latin.txt': /not valid UTF-8/, big: /limit of 2 MB/, '': /a folder/ };
  const places = {
    '../beside/note.txt': /outside/,
    [path.join(turnwise.home, 'beside/note.txt')]: /outside/,
    'out/note.txt': /outside/,
    'out/deep/new.txt': /outside/,
    nowhere: /leads nowhere/,
    loop: /circle/,
    '.git/config': /git’s own/,
    '.GIT/config': /git’s own/,
    'hooks/new': /git’s own/,
  };
  for (const [file, reason] of Object.entries({ ...content, ...places })) {
    expect(await read(file)).toMatchObject({ kind: 'refused', reason: expect.stringMatching(reason) });
    await expect(save(file, 'x', 'missing')).rejects.toThrow(reason);
  }
  for (const [file, reason] of Object.entries(places)) {
    await expect(api.files.list({ sessionId, path: file })).rejects.toThrow(reason);
    await expect(api.files.openInEditor({ sessionId, path: file })).rejects.toThrow(reason);
  }
  expect(readdirSync(path.join(turnwise.home, 'beside'))).toEqual(['note.txt']);
  await expect(save('a.txt', 'é'.repeat(2 ** 20 + 1), (await read('a.txt')).version)).rejects.toThrow(/limit of 2 MB/);
});

test('folders are listed and followed, drafts outlast a closed session, and the user’s editor gets plain arguments @slow @posix', async () => {
  const files = { '.gitignore': '.env\nbuild/\n*.log\n', 'src/a10.ts': '', 'src/a2.ts': '', 'gone.txt': '' };
  const { api, turnwise, sessionId, cwd, at } = await setUp(files);
  const odd = ':(é) $(touch ran) {line}.txt';
  writeFiles(cwd, { '.env': '', 'build/out.js': '', 'kept.log': '', [odd]: '' });
  git(cwd, 'add', '--force', 'kept.log');
  rmSync(at('gone.txt'));
  const list = async (folder) =>
    (await api.files.list({ sessionId, path: folder })).map(
      (one) => `${one.name}${one.folder ? '/' : ''}${one.ignored ? '!' : ''}`,
    );
  expect(await list('')).toEqual(['build/!', 'src/', odd, '.env!', '.gitignore', 'kept.log']);
  expect([await list('src'), await list('build')]).toEqual([['a2.ts', 'a10.ts'], ['out.js!']]);
  const paths = (await api.files.paths({ sessionId })).split('\0');
  expect(paths.sort()).toEqual(['.env', '.gitignore', odd, 'kept.log', 'src/a10.ts', 'src/a2.ts']);

  const stamps = await api.files.watch({ sessionId, paths: ['src', '.env'] });
  const [src, env] = (await stamps.next()).value;
  writeFiles(cwd, { '.env': 'KEY=1' });
  expect((await stamps.next()).value).toEqual([src, expect.not.stringContaining(env)]);
  await stamps.return();

  const install = (name, script) =>
    writeFileSync(path.join(turnwise.bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  const opened = async (file, line) => {
    rmSync(path.join(turnwise.home, 'args'), { force: true });
    await api.files.openInEditor({ sessionId, path: file, line });
    await expect.poll(() => existsSync(path.join(turnwise.home, 'args')), { timeout: 20_000 }).toBe(true);
    return readFileSync(path.join(turnwise.home, 'args'), 'utf8').trimEnd().split('\n');
  };
  for (const name of ['code', 'mine']) install(name, `printf '%s\\n' "$@" > ~/new && mv ~/new ~/args`);
  expect(await opened(odd, 12)).toEqual([cwd, '--goto', `${at(odd)}:12`]);
  expect(await opened('')).toEqual([cwd]);
  await api.settings.update({ editor: { command: 'mine', args: ['-n', '+{line}'] } });
  expect(await opened(odd, 3)).toEqual(['-n', '+3', at(odd)]);
  expect(existsSync(at('ran'))).toBe(false);
  await api.settings.update({ editor: { command: 'absent' } });
  await expect(opened(odd)).rejects.toThrow(/`absent` was not found/);

  const draft = { text: 'unsaved\0', base: 'missing', style: { bom: false, eol: '\n' } };
  for (const file of ['a', 'b', 'b']) await api.files.keepDraft({ sessionId, path: file, draft });
  await api.files.keepDraft({ sessionId, path: 'a', draft: null });
  await api.sessions.close({ sessionId, removeWorktree: true, force: true });
  expect(await api.files.drafts({ sessionId })).toEqual([{ path: 'b', draft }]);
});

test("a save reaches a file's hard links, unless it is an installed package's", async () => {
  const { cwd, read, save, at, onDisk } = await setUp({ '.gitignore': 'node_modules\n', a: 'old\n' });
  writeFiles(cwd, { 'node_modules/.modules.yaml': '', 'node_modules/.pnpm/p/index.js': 'old\n' });
  linkSync(at('a'), at('twin'));
  linkSync(at('node_modules/.pnpm/p/index.js'), at('../cached'));
  for (const text of ['much longer\n', 's\n']) {
    for (const file of ['a', 'node_modules/.pnpm/p/index.js']) await save(file, text, (await read(file)).version);
    expect(['a', 'twin', 'node_modules/.pnpm/p/index.js', '../cached'].map(onDisk)).toEqual([
      text,
      text,
      text,
      'old\n',
    ]);
  }
});
