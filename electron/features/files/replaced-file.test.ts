import { spawn } from 'node:child_process';
import { closeSync, ftruncateSync, openSync, readFileSync, writeSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { shareEngine, startWorld } from '../../../e2e/support/world';

shareEngine();

async function setUp() {
  const { api, open } = await startWorld({ a: 'old\n' });
  const session = await open();
  const file = path.join(session.cwd, 'a');
  const save = async (change) => {
    const { version: base, style, text } = await api.files.read({ ...session, path: 'a' });
    return (await api.files.save({ ...session, path: 'a', draft: { text: change(text), base, style } })).status;
  };
  const hold = (flags) => {
    const descriptor = openSync(file, flags);
    onTestFinished(() => closeSync(descriptor));
    return descriptor;
  };
  return { api, session, file, save, hold, onDisk: () => readFileSync(file, 'utf8') };
}

test('what a program appends to the file that saves have replaced is added to the new one @posix', async () => {
  const { session, save, hold, onDisk } = await setUp();
  const early = hold('a');
  await save(() => 'mine\n');
  writeSync(early, 'one\n');
  await expect.poll(onDisk).toBe('mine\none\n');
  await save((text) => `top\n${text}`);
  writeSync(early, 'two\n');
  await expect.poll(onDisk).toBe('top\nmine\none\ntwo\n');
  expect((await session.now()).overwritten).toEqual([]);
});

test('a rewrite of the replaced file counts as coming after the save, which is kept and told of @posix', async () => {
  const { api, session, save, hold, onDisk } = await setUp();
  const early = hold('r+');
  await save(() => 'mine\n');
  for (const text of ['theirs\n', 'again\n']) {
    ftruncateSync(early);
    writeSync(early, text, 0);
    await expect.poll(onDisk).toBe(text);
  }
  const { overwritten } = await session.now();
  expect(overwritten).toHaveLength(1);
  expect(await api.files.readSave({ ...session, id: overwritten[0].id })).toBe('mine\n');
});

test('saves lose no line of a program that keeps appending @slow @posix', async () => {
  const { file, save, onDisk } = await setUp();
  const script = `let n = 0; const timer = setInterval(() => {
    require('fs').appendFileSync(process.argv[1], 'agent\\n');
    if (++n === 600) clearInterval(timer);
  }, 10)`;
  const writer = spawn(process.execPath, ['-e', script, file]);
  let saves = 0;
  while (writer.exitCode === null) if ((await save((text) => `${text}user\n`)) === 'saved') saves++;
  const count = (line) => onDisk().split(line).length - 1;
  await expect.poll(() => [count('agent\n'), count('user\n')]).toEqual([600, saves]);
});
