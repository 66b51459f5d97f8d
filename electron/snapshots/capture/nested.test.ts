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
});
