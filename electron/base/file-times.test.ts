import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { dividingTime, isWithin } from './file-times';

test('a span holds the write at its very start, and not the one just before it', async () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'turnwise-times-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const write = (name) => (writeFileSync(path.join(folder, name), ''), statSync(path.join(folder, name)).mtimeMs);
  for (let round = 0; round < 10; round++) {
    const before = write(`before-${round}`);
    const from = await dividingTime();
    const inside = write(`inside-${round}`);
    expect([before, inside].map((time) => isWithin(time, from, Date.now()))).toEqual([false, true]);
  }
});
