import { appendFileSync, mkdtempSync, renameSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Readable } from 'node:stream';
import { expect, onTestFinished, test, vi } from 'vitest';
import { MAX_TRANSCRIPT_LINE_BYTES } from '../../../shared/limits';
import { ConversationLogs } from './conversation-logs';
import { agentFolder, LineTail, RecordTail } from './files';
import { linesOf } from './stream-lines';

function newFile() {
  const folder = mkdtempSync(path.join(os.tmpdir(), 'turnwise-tail-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return path.join(folder, 'log.jsonl');
}

const line = (id, time = Date.now()) => `${JSON.stringify({ id, timestamp: new Date(time).toISOString() })}\n`;
const ids = (tail) => tail.read().records.map(({ id }) => id);

test('a line is read once it is whole, even if a write ends inside a character', () => {
  const file = newFile();
  const tail = new LineTail(file);
  expect(tail.read().lines).toEqual([]);
  const bytes = Buffer.from('one\ntwo 世界\n');
  appendFileSync(file, bytes.subarray(0, -2));
  expect(tail.read().lines).toEqual(['one']);
  appendFileSync(file, bytes.subarray(-2));
  expect(tail.read().lines).toEqual(['two 世界']);
  expect(tail.read().lines).toEqual([]);
});

test('old, unstamped and broken records are left out, and CRLF is not in the way', () => {
  const file = newFile();
  writeFileSync(file, `${line('old', 999)}{"id":"bare"}\n\n{"id":\n${line('new', 1000).replace('\n', '\r\n')}`);
  expect(ids(new RecordTail(() => file, 1000))).toEqual(['new']);
});

test('a log that is written anew gives only its new records', () => {
  const file = newFile();
  const tail = new RecordTail(() => file, 0);
  writeFileSync(file, line('a') + line('withdrawn'));
  expect(ids(tail)).toEqual(['a', 'withdrawn']);
  writeFileSync(`${file}.new`, line('a') + line('b') + line('c'));
  renameSync(`${file}.new`, file);
  expect(tail.read()).toMatchObject({ replaced: true, records: [{ id: 'b' }, { id: 'c' }] });
});

test('what another instance wrote to a conversation while this one was away is not read', () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const file = newFile();
  const logs = new ConversationLogs((id) => (id === 'first' ? file : undefined));
  writeFileSync(file, line('history', Date.now() - 1) + line('ours'));
  expect(ids(logs.open('first'))).toEqual(['ours']);
  logs.open('second');
  appendFileSync(file, line('theirs'));
  vi.advanceTimersByTime(10_000);
  appendFileSync(file, line('ours again'));
  expect(ids(logs.open('first'))).toEqual(['ours again']);
});

test("an agent's folder is where its own environment says", () => {
  const [cwd, home] = [path.resolve('/work'), path.resolve('/home')];
  const env = { HOME: home, USERPROFILE: home };
  expect(agentFolder({ cwd, env }, 'X_HOME', '.x')).toBe(path.join(home, '.x'));
  expect(agentFolder({ cwd, env: { ...env, X_HOME: 'own' } }, 'X_HOME', '.x')).toBe(path.join(cwd, 'own'));
});

test('a line over the limit is skipped, and the records around it are read', async () => {
  const log = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  const file = newFile();
  const tail = new LineTail(file);
  writeFileSync(file, 'before\n');
  expect(tail.read().lines).toEqual(['before']);
  truncateSync(file, statSync(file).size + MAX_TRANSCRIPT_LINE_BYTES + 1);
  expect(tail.read().lines).toEqual([]);
  const long = '世'.repeat(1_000_000);
  appendFileSync(file, `\n${long}\nafter\n`);
  expect(tail.read().lines.map((text) => (text === long ? 'long' : text.slice(0, 9)))).toEqual(['long', 'after']);

  const ending = Buffer.from('\nafter 世\nunfinished');
  const flood = Array(65).fill(Buffer.alloc(MAX_TRANSCRIPT_LINE_BYTES / 64));
  const lines = [];
  const chunks = [Buffer.from('before\n'), ...flood, ending.subarray(0, 8), ending.subarray(8)];
  for await (const text of linesOf(Readable.from(chunks))) lines.push(text.slice(0, 9));
  expect(lines).toEqual(['before', 'after 世']);
  expect(log).toHaveBeenCalledTimes(2);
});
