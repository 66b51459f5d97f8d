import { expect, test } from 'vitest';
import { numbered } from '../testing/project';
import { start } from '../testing/start';

/** A colleague commits to `base`, in another worktree. */
async function withColleague(files) {
  const p = await start(files);
  p.git('worktree', 'add', '-q', '-b', 'base', '../other');
  const colleague = (name, text) => {
    p.write({ [`../other/${name}`]: text });
    p.git('-C', '../other', 'add', '-A');
    p.git('-C', '../other', 'commit', '-qm', 'theirs');
  };
  return { p, colleague };
}

test.each([
  ['pulls', '--no-rebase', '\n'],
  ['rebases', '--rebase', '\n'],
  ['rebases a checkout with CRLF', '--rebase', '\r\n'],
])(
  'of an agent that %s in every turn, each can be undone and put back, and what came in stays',
  async (_, flag, ending) => {
    const text = (edits) => numbered(30, edits).replaceAll('\n', ending);
    const { p, colleague } = await withColleague({
      f: text({}),
      '.gitattributes': ending === '\n' ? '' : 'f text eol=crlf\n',
    });
    const [theirs, ours, turns] = [{}, {}, []];
    for (const n of [1, 2, 3]) {
      colleague('f', text(Object.assign(theirs, { [n * 8]: `theirs ${n}` })));
      ours[n * 8 + 3] = `ours ${n}`;
      const work = () => {
        p.git('pull', '-q', flag, '.', 'base');
        p.commit({ f: text({ ...theirs, ...ours }) });
      };
      turns.push(await p.turn(work));
    }
    await p.undo(turns[1]);
    expect(p.read('f')).toBe(text({ ...theirs, 11: 'ours 1', 27: 'ours 3' }));
    await p.restore({ kind: 'replay', ...turns[1] });
    expect(p.read('f')).toBe(text({ ...theirs, ...ours }));

    const hunkAt = (line) => ({
      ...turns[1],
      file: 'f',
      hunk: { oldStart: line - 1, oldLines: 1, newStart: line - 1, newLines: 1 },
    });
    await expect(p.undo(hunkAt(16))).rejects.toThrow('came in');
    await p.undo(hunkAt(19));
    for (const turn of turns) await p.undo(turn);
    expect(p.read('f')).toBe(text(theirs));
  },
);

test('the settling of a conflict with what came in stays, and the rest of the turn goes', async () => {
  const { p, colleague } = await withColleague({ f: numbered(20) });
  p.commit({ f: numbered(20, { 3: 'ours' }) });
  colleague('f', numbered(20, { 3: 'theirs', 10: 'theirs too' }));
  const turn = await p.turn(() => {
    expect(() => p.git('merge', 'base')).toThrow();
    p.commit({ f: numbered(20, { 3: 'both', 10: 'theirs too', 17: 'task' }) });
  });
  expect((await p.undo(turn)).notes).toContain('So does what was done to make that fit, in f.');
  expect(p.read('f')).toBe(numbered(20, { 3: 'both', 10: 'theirs too' }));
});

test('lines that came in are not taken out as dependents without the user’s word', async () => {
  const { p, colleague } = await withColleague({ f: numbered(9) });
  const turn = await p.turn(() => p.commit({ f: numbered(9, { 5: 'ours' }) }));
  p.git('-C', '../other', 'merge', '-q', 'main');
  colleague('f', numbered(9, { 5: 'theirs' }));
  await p.turn(() => p.git('merge', '-q', 'base'));
  expect(await p.undo(turn)).toMatchObject({ conflicts: [{ by: [{ kind: 'incoming', n: 2 }] }] });
  expect(await p.undo(turn, { side: 'restored' })).toMatchObject({ status: 'refused', forceable: true });
});

test('a turn’s commits are its own on a branch that it merged, and after it pushed them and pulled more', async () => {
  const { p, colleague } = await withColleague({ f: 'f\n' });
  const startedAt = Date.now();
  const merged = await p.turn(() => {
    p.git('switch', '-qc', 'side');
    p.commit({ side: 'side\n' });
    p.git('switch', '-q', 'main');
    p.git('merge', '-q', 'side');
  });
  const pushed = await p.turn(() => {
    p.commit({ pushed: 'pushed\n' });
    p.git('-C', '../other', 'merge', '-q', 'main');
    colleague('theirs', 'theirs\n');
    p.git('merge', '-q', 'base');
  });
  await p.undo({ ...merged, startedAt });
  await p.undo(pushed);
  expect(Object.keys(p.disk())).toEqual(['f', 'theirs']);
});
