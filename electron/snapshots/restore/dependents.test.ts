import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '../../../e2e/support/arbitraries';
import { runCount } from '../../../e2e/support/depth';
import { start } from '../testing/start';
import { findDependents } from './dependents';

const dependents = async (p, turn) =>
  p.store.withHistory(p.root, p.history, await p.folder.capture(), (rehearsal) =>
    findDependents(rehearsal, p.history.spans, turn, []),
  );

test('a turn whose file became a folder names the turn that did that, and the rest of it can go', async () => {
  const p = await start({ thing: 'file\n', other: 'old\n' });
  const turn = await p.turn(() => [p.delete('thing'), p.write({ other: 'new\n' })]);
  await p.turn({ unrelated: 'x\n' });
  await p.turn({ 'thing/inner': 'inner\n' });
  expect(await p.undo(turn)).toMatchObject({ conflicts: null });
  expect((await dependents(p, turn)).sources).toEqual([{ kind: 'turn', n: 3 }]);
  await p.undo(turn, { side: 'current' });
  expect([p.read('other'), p.read('thing/inner')]).toEqual(['old\n', 'inner\n']);
});

const edit = fc.record({
  kind: fc.constantFrom('add', 'add', 'nest', 'change', 'remove'),
  at: fc.nat(30),
  file: fc.constantFrom('a.txt', 'b.txt'),
});

test('in any history, the named turns apply and each is needed, and a clean undo keeps all later lines', async () => {
  const property = fc.asyncProperty(
    fc.array(fc.array(edit, { minLength: 1, maxLength: 3 }), { minLength: 4, maxLength: 6 }),
    async (script) => {
      const files = { 'a.txt': ['a1', 'a2', 'a3'], 'b.txt': ['b1', 'b2'] };
      const texts = () =>
        Object.fromEntries(
          Object.entries(files).map(([name, lines]) => [name, lines.map((line) => `${line}\n`).join('')]),
        );
      const p = await start(texts());
      const turns = [];
      for (const [n, edits] of script.entries()) {
        for (const [index, { kind, at, file }] of edits.entries()) {
          const line = `${kind === 'nest' ? '  ' : ''}turn${n + 1}x${index}`;
          files[file].splice(
            at % (files[file].length + 1),
            kind === 'change' || kind === 'remove' ? 1 : 0,
            ...(kind === 'remove' ? [] : [line]),
          );
        }
        turns.push(await p.turn(texts()));
      }
      const words = () => `${p.read('a.txt')}${p.read('b.txt')}`.split(/\s+/).filter(Boolean);
      const before = words();
      const [turn] = turns;
      const { later } = await dependents(p, turn);
      for (const one of later) {
        expect(await p.undo({ ...turn, later: later.filter((other) => other !== one) })).toMatchObject({
          status: 'conflict',
        });
      }
      const outcome = await p.undo({ ...turn, later });
      expect(outcome.status).toBe('done');
      const gone = [turn, ...later].map(({ by }) => `turn${by.n}x`);
      const isGone = (word) => gone.some((prefix) => word.startsWith(prefix));
      expect(words().filter(isGone)).toEqual([]);
      expect(words()).toEqual(expect.arrayContaining(before.filter((word) => !isGone(word))));
      expect(new Set(words()).size).toBe(words().length);
      if (outcome.changes.length > 0) await p.oops();

      await p.undo(turn, { side: 'current' });
      expect(words()).toEqual(expect.arrayContaining(before.filter((word) => !word.startsWith('turn1x'))));
    },
  );
  await fc.assert(property, { ...SEEDED, numRuns: runCount(4, 60) });
});

test('undoing the hunks of a turn one by one, or one and then the rest, never conflicts @slow', async () => {
  const line = fc.constantFrom('a', 'b', 'c', '}', '', '  d,', '  e');
  const text = fc.array(line, { minLength: 3, maxLength: 14 }).map((lines) => `${lines.join('\n')}\n`);
  const p = await start({ f: '' });
  const property = fc.asyncProperty(text, text, fc.nat(), async (before, after, pick) => {
    p.history.spans.length = 0;
    p.write({ f: before });
    const turn = await p.turn({ f: after });
    const [change] = await p.store.changes(turn.pre, turn.post);
    const hunks = change ? await p.store.hunks(change.before.blob, change.after.blob) : [];
    for (const hunk of hunks.filter((_, index) => (pick >> index) & 1)) {
      expect(await p.undo({ ...turn, file: 'f', hunk })).toMatchObject({ status: 'done' });
    }
    expect(await p.undo(turn)).toMatchObject({ status: 'done' });
    expect(p.read('f')).toBe(before);
  });
  await fc.assert(property, { ...SEEDED, numRuns: runCount(8, 200) });
});
