import { randomBytes } from 'node:crypto';
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { firstUnlessFull } from '../../../e2e/support/depth';
import { newWorld, startWorld } from '../../../e2e/support/world';
import { SharedLock } from '../../base/scheduling';
import { start } from '../testing/start';
import { collectGarbage, sizeOf } from './garbage';

const MB = 1 << 20;

test.each(
  firstUnlessFull([
    ['appended to', (file) => appendFileSync(file, 'row\n')],
    ['rewritten', (file) => writeFileSync(file, randomBytes(MB))],
  ]),
)('a file that is %s with no turn running does not fill the store', async (_, change) => {
  const { turnwise, open } = await startWorld();
  const session = await open();
  const file = path.join(session.cwd, 'dev.db');
  writeFileSync(file, randomBytes(MB));
  for (let round = 0; round < 8; round++) {
    const { latest } = await session.now();
    change(file);
    await expect.poll(async () => (await session.now()).latest).not.toBe(latest);
  }
  await expect.poll(() => sizeOf(turnwise.data.snapshots)).toBeLessThan(4 * MB);
});

test('versions of a file that arrive during a collection are packed as deltas too', async () => {
  const p = await start();
  const [content, snapshots] = [randomBytes(MB), [await p.folder.capture()]];
  for (const end of ['1', '22', '333']) {
    p.write({ 'data.bin': Buffer.concat([content, Buffer.from(end)]) });
    snapshots.push(await p.folder.capture());
  }
  const wanted = vi.fn(async () => snapshots).mockResolvedValueOnce(snapshots.slice(0, 1));
  for (let round = 0; round < 2; round++) await collectGarbage(p.store.objects, new SharedLock(), undefined, wanted);
  expect(await sizeOf(path.join(p.store.objects.dir, 'objects'))).toBeLessThan(1.5 * MB);
});

test('an engine that is no longer used packs what has grown before it exits @slow', async () => {
  const turnwise = newWorld();
  const { id, cwd } = await turnwise.json(['new', '--agent', 'shell'], turnwise.repository());
  const file = path.join(cwd, 'data.bin');
  writeFileSync(file, randomBytes(8 * MB));
  for (let n = 1; n <= 3; n++) {
    await turnwise.json(['turn', 'start'], cwd);
    appendFileSync(file, `${n}`);
    await turnwise.json(['turn', 'end'], cwd);
  }
  await turnwise.json(['close', '--session', id]);
  await expect.poll(() => existsSync(turnwise.data.endpoint), { timeout: 60_000 }).toBe(false);
  expect(await sizeOf(turnwise.data.snapshots)).toBeLessThan(12 * MB);
});

test('small edits of a large file are packed as deltas, and each can still be undone @slow', async () => {
  const { turnwise, open } = await startWorld();
  const session = await open();
  const file = path.join(session.cwd, 'data.bin');
  const versions = [randomBytes(8 * MB)];
  writeFileSync(file, versions[0]);
  for (let n = 1; n <= 5; n++) {
    versions.push(Buffer.from(versions[n - 1]).fill(n, n * MB, n * MB + 10));
    await session.turn(() => writeFileSync(file, versions[n]));
  }
  await expect.poll(() => sizeOf(turnwise.data.snapshots)).toBeLessThan(12 * MB);
  for (let turn = 5; turn >= 1; turn--) {
    expect(await session.restore({ kind: 'undo', turn })).toMatchObject({ status: 'done' });
    expect(readFileSync(file).equals(versions[turn - 1])).toBe(true);
  }
});
