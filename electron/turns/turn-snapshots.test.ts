import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startWorld } from '../../e2e/support/world';

test('a turn that deletes an extra folder shows it as not covered', async () => {
  const world = await startWorld({ app: '0\n' });
  const [lib, other] = ['lib', 'other'].map((name) => world.turnwise.repository({ f: '0\n' }, name));
  const session = await world.open({ addDirs: [lib, other] });
  const turn = await session.turn(() => rmSync(lib, { recursive: true }));
  expect(turn).toMatchObject({ files: [], notCovered: [{ path: lib, reason: 'unreadable' }] });
});
