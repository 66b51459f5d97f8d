import Connection from 'libsql';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openDatabase } from './database';

function newFile() {
  const folder = mkdtempSync(path.join(os.tmpdir(), 'turnwise-db-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return path.join(folder, 'turnwise.db');
}

test('text is stored as text, whatever it holds', () => {
  const file = newFile();
  openDatabase(file).projects.insert({ id: 'p', name: `'); DROP TABLE turns; -- 😀 \0 \ud800 end`, root: '/' });
  expect(openDatabase(file).projects.select({}, ['id', 'name', 'root'])).toEqual([
    { id: 'p', name: `'); DROP TABLE turns; -- 😀 \ufffd \ufffd end`, root: '/' },
  ]);
});

test('a database from a newer version is refused', () => {
  const file = newFile();
  new Connection(file).exec('PRAGMA user_version = 999');
  expect(() => openDatabase(file)).toThrow(/a newer Turnwise wrote it/);
});

test('a file that cannot be opened is left as it is', () => {
  const file = newFile();
  writeFileSync(file, 'not a database'.repeat(100));
  expect(() => openDatabase(file)).toThrow(/Cannot open .*turnwise\.db/);
  expect(readFileSync(file, 'utf8')).toBe('not a database'.repeat(100));
});
