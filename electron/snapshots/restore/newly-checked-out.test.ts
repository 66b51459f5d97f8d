import { expect, test } from 'vitest';
import { start } from '../testing/start';

const note = (paths) => `Left alone, since they were committed before and only not checked out: ${paths}.`;

test.each([['add', 'y'], ['disable']])('files stay that came by sparse-checkout %s', async (...command) => {
  const p = await start({ 'x/f': 'old\n', 'y/f': 'committed\n' });
  p.git('sparse-checkout', 'set', 'x');
  const turn = await p.turn(() => {
    p.git('sparse-checkout', ...command);
    p.write({ 'x/f': 'new\n', 'y/own': 'own\n' });
  });
  for (const restore of [() => p.undo(turn), () => p.back(turn.pre)]) {
    expect((await restore()).notes).toContain(note('y/f'));
    expect([p.read('y/f'), p.git('status', '--porcelain')]).toEqual(['committed\n', '']);
    await p.oops();
  }
});

test('a file that was deleted by hand, and that the turn checked out, goes again', async () => {
  const p = await start({ 'x/f': 'committed\n' });
  p.git('sparse-checkout', 'set', 'x');
  p.delete('x/f');
  await p.undo(await p.turn(() => p.git('restore', 'x/f')));
  expect(p.read('x/f')).toBeUndefined();
});

test('the files of a submodule stay if the turn initialised it, and go if the turn added it', async () => {
  const [p, library] = [await start({ a: 'old\n' }), await start({ f: 'library\n' })];
  const submodule = (...args) => p.git('-c', 'protocol.file.allow=always', 'submodule', '-q', ...args);
  submodule('add', library.root, 'sub');
  p.commit();
  submodule('deinit', 'sub');
  const turn = await p.turn(() => {
    submodule('update', '--init');
    submodule('add', library.root, 'added');
    p.write({ a: 'new\n' });
  });
  expect((await p.undo(turn)).notes).toContain(note('sub/f'));
  expect([p.read('a'), p.read('sub/f'), p.read('added/f')]).toEqual(['old\n', 'library\n', undefined]);
});

test('an edit of a file that the same turn checked out is undone, and the file stays', async () => {
  const library = await start({ f: 'library\n' });
  const p = await start({ '.gitattributes': 'y/* eol=crlf\n', 'x/f': 'old\n', 'y/f': 'committed\n' });
  const submodule = (...args) => p.git('-c', 'protocol.file.allow=always', 'submodule', '-q', ...args);
  submodule('add', library.root, 'x/sub');
  p.commit();
  submodule('deinit', 'x/sub');
  p.git('sparse-checkout', 'set', 'x');
  const turn = await p.turn(() => {
    p.git('sparse-checkout', 'add', 'y');
    submodule('update', '--init');
    p.write({ 'y/f': 'edited\n', 'x/sub/f': 'edited\n', 'x/sub/own': 'own\n' });
  });
  await p.undo(turn);
  expect(['y/f', 'x/sub/f', 'x/sub/own'].map((name) => p.read(name))).toEqual([
    'committed\r\n',
    'library\n',
    undefined,
  ]);
});
