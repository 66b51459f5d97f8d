import { mkdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../../e2e/support/repository';
import { startWorld } from '../../e2e/support/world';

test('an ignored folder that was empty when last seen can have held the only copy', async () => {
  const { open } = await startWorld({ '.gitignore': 'data/\n' });
  for (const deleted of ['data/db', 'data/']) {
    const session = await open();
    mkdirSync(path.join(session.cwd, 'data'));
    await session.turn({ a: 'a' });
    writeFiles(session.cwd, { 'data/db': 'precious' });
    const turn = await session.turn(() => {
      writeFiles(session.cwd, { db: 'precious' });
      rmSync(path.join(session.cwd, deleted), { recursive: true });
    });
    expect(turn.notCovered).toEqual([{ path: deleted, reason: 'deleted' }]);
    expect(await session.restore({ kind: 'undo', turn: 2 })).toMatchObject({ status: 'refused', forceable: true });
  }
});
