import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Keyboard } from './keyboard';

const press = (...chunks) => pressWith(['enter', 'ctrl+q'], ...chunks);

async function pressWith(submitKeys, ...chunks) {
  const log = [];
  const keyboard = new Keyboard({
    write: (bytes) => log.push(bytes),
    submitKeys: () => submitKeys,
    beforeSubmit: ({ line }) => new Promise((resolve) => setImmediate(() => resolve(log.push({ line })))),
    onInterrupt() {},
  });
  await Promise.all(chunks.map((chunk) => keyboard.press(Buffer.from(chunk))));
  return {
    order: log.map((entry) => (Buffer.isBuffer(entry) ? entry.toString() : entry)),
    bytes: Buffer.concat(log.filter((entry) => Buffer.isBuffer(entry))),
    lines: log.flatMap(({ line }) => line ?? []),
  };
}

test('a submitting key is held, and later keys wait behind it', async () => {
  expect((await press('fix\rn', 'ext')).order).toEqual(['fix', { line: 'fix' }, '\rn', 'ext']);
});

test.each(['\r', '\x1b[13u', '\x1b[13;1:1u', '\x1b[13;129u', '\x11'])('%j submits', async (key) => {
  expect((await press(`a${key}`)).lines).toEqual(['a']);
});

test.each(['\x1b\r', '\n', '\x1b[13;2u', '\x1b[13;1:3u'])('%j does not submit', async (key) => {
  expect((await press(`a${key}`)).lines).toEqual([]);
});

test('with Enter bound to a new line, the key or chord that submits is held, and Enter only for a command', async () => {
  const keys = ['alt+enter', 'ctrl+x s'];
  expect((await pressWith(keys, 'one\rtwo\x1b\r', 's', '\x18', 's', '/init\r')).lines).toEqual([
    'one\ntwo',
    's',
    '/init',
  ]);
});

test('a line break in a paste does not submit, even when the paste comes in parts', async () => {
  expect((await press('\x1b[200~one\r', 'two\x1b[201~', '\r')).lines).toEqual(['one\ntwo']);
});

test('the line follows backspace and Ctrl+U, and ignores reports', async () => {
  expect((await press('no\x15سلام😀\x7f\x1b[I\x1b[<0;1;1M!\r')).lines).toEqual(['سلام!']);
});

test('any bytes reach the agent unchanged and in order', async () => {
  const piece = fc.oneof(fc.uint8Array(), fc.constantFrom('\r', '\x1b', '\x1b[', '\x1b[200~', '\x1b[201~', '\x1b[M'));
  const chunk = fc.array(piece).map((pieces) => Buffer.concat(pieces.map((each) => Buffer.from(each))));
  const property = fc.asyncProperty(fc.array(chunk), async (chunks) => {
    expect((await press(...chunks)).bytes).toEqual(Buffer.concat(chunks));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
