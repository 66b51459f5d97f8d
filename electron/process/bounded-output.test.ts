import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED, textOf } from '../../e2e/support/arbitraries';
import { BoundedOutput } from './bounded-output';

const shown = (pieces) => {
  const output = new BoundedOutput();
  for (const piece of pieces) output.add(piece);
  return output.text;
};

test('output reads the same however it arrives, without colours and within its bound', () => {
  const pieces = fc.array(textOf('\x1b[1;32m', '50%\r', 'x'.repeat(3000)), { maxLength: 6 });
  const property = fc.property(pieces, (all) => {
    const text = shown(all);
    expect(text).toBe(shown([all.join('')]));
    expect(text).not.toMatch(/\r|\x1b\[[\d;]+m/);
    expect(text.length).toBeLessThan(64_100);
  });
  fc.assert(property, { ...SEEDED, numRuns: 100 });
});
