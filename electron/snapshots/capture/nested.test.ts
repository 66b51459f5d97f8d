import { renameSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { start } from '../testing/start';

const refused = (why) => ({ status: 'refused', reason: expect.stringMatching(why), forceable: true });

describe.each([
  ['submodule', ['submodule', 'add']],
  ['nested repository', ['clone']],
])('in a %s', (_, command) => {
  async function setUp() {
    const [p, library] = [await start({ a: 'old\n' }), await start({ f: 'old\n' })];
    p.git('-c', 'protocol.file.allow=always', ...command, '-q', library.root, 'sub');
    library.commit({ f: 'theirs\n' });
    return { p, inner: (...args) => p.git('-C', 'sub', ...args) };
  }

  test('a pull is undone only by force', async () => {
    const { p, inner } = await setUp();
    const turn = await p.turn(() => {
      inner('pull', '-q');
      p.write({ a: 'new\n' });
    });
    expect(await p.undo(turn)).toEqual(refused(/^In sub: .* changes to f that came in/));
    expect(await p.undo({ ...turn, file: 'a' })).toMatchObject({ status: 'done' });
    await p.undo(turn, { force: true });
    expect(p.read('sub/f')).toBe('old\n');
  });

  test('a branch switch stops a restore of its files, and of no others', async () => {
    const { p, inner } = await setUp();
    const outside = await p.turn({ a: 'new\n' });
    inner('fetch', '-q');
    const turn = await p.turn(() => inner('switch', '-qc', 'other', 'origin/main'));
    expect(await p.back(turn.pre)).toEqual(refused(/^In sub: .*branch switch, from main to other/));
    expect(await p.undo(outside)).toMatchObject({ status: 'done' });
  });

  test("the turn's own commit is undone, and an idle folder keeps its id", async () => {
    const { p, inner } = await setUp();
    const turn = await p.turn(() => {
      p.write({ 'sub/f': 'mine\n' });
      inner('commit', '-qam', 'mine');
    });
    expect(await p.folder.capture()).toBe(turn.post);
    await p.undo(turn);
    expect(p.read('sub/f')).toBe('old\n');
  });

  const headIn = async (p) => [...(await p.store.layout(await p.folder.capture())).nested.values()][0]?.head;

  test('a branch that moves without a log entry, as just after one was written, is followed', async () => {
    const { p, inner } = await setUp();
    inner('fetch', '-q');
    inner('config', 'core.logAllRefUpdates', 'false');
    rmSync(`${inner('rev-parse', '--absolute-git-dir').trim()}/logs`, { recursive: true, force: true });
    await headIn(p);
    inner('update-ref', 'HEAD', 'origin/main');
    expect(await headIn(p)).toBe(inner('rev-parse', 'origin/main').trim());
  });

  test('a repository that was first seen half made is followed once git has worked in it', async () => {
    const { p, inner } = await setUp();
    const objects = `${inner('rev-parse', '--absolute-git-dir').trim()}/objects`;
    renameSync(objects, `${objects}.later`);
    expect(await headIn(p)).toBeUndefined();
    renameSync(`${objects}.later`, objects);
    inner('pull', '-q');
    expect(await headIn(p)).toBe(inner('rev-parse', 'HEAD').trim());
  });
});
