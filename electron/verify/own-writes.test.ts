import { expect, test } from 'vitest';
import { OwnWrites } from './own-writes';

/** Each pass is written like `+added modified`. Gives the pass whose result stands, or 0 for none. */
function standing(writes, passes) {
  const parse = (word) => ({ path: word.replace('+', ''), status: word.startsWith('+') ? 'added' : 'modified' });
  const parsed = passes.map((pass) => pass.split(' ').filter(Boolean).map(parse));
  return parsed.findIndex((_, index) => writes.explains(parsed.slice(0, index + 1))) + 1;
}

test.each([
  ['nothing is written', [''], 1],
  ['a formatter, or one edit by hand', ['a.ts', ''], 2],
  ['a log', ['+log', 'log'], 2],
  ['the user saves a file twice', ['a.ts', 'a.ts', ''], 3],
  ['a tracked file with the time in it', ['stamp', 'stamp', 'stamp'], 3],
  ['reports named by the time', ['+1.xml', '+2.xml', '+3.xml'], 3],
  ['the user goes on editing', ['a.ts', 'b.ts', 'a.ts'], 0],
])('%s', (_, passes, expected) => {
  expect(standing(new OwnWrites(), passes)).toBe(expected);
});

test("a file that is known to be the checks' own needs no second pass, but others still do", () => {
  const writes = new OwnWrites();
  standing(writes, ['+log a.ts', 'log']);
  expect([standing(writes, ['log']), standing(writes, ['log a.ts', 'log'])]).toEqual([1, 2]);
});
