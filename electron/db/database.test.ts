import Connection from 'libsql';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { fileDraftsTable } from '../features/files/rows';
import { openDatabase } from './database';
import { migrate } from './schema';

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

test("0.1.0's queued prompts and unsaved edits are migrated whole", () => {
  const file = newFile();
  const old = new Connection(file);
  migrate(old, 3);
  const texts = ['plain', '{"a": 1}', '42', 'two\nlines "quoted" 😀 \ud800'];
  const columns = old.prepare('SELECT name, type FROM pragma_table_info(?) WHERE "notnull" OR pk').all('sessions');
  const row = Object.fromEntries(columns.map(({ name, type }) => [name, type === 'TEXT' ? '[]' : 0]));
  old.exec('PRAGMA foreign_keys = OFF');
  const insert = old.prepare(
    `INSERT INTO sessions (${Object.keys(row).join()}) VALUES (${columns.map(() => '?').join()})`,
  );
  for (const queued of [texts, []])
    insert.run(Object.values({ ...row, id: `s${queued.length}`, queued: JSON.stringify(queued) }));
  old.exec(`INSERT INTO fileDrafts VALUES ('s4', 'a.txt', '{"text":"mine"}')`);
  old.close();

  const database = openDatabase(file);
  const [{ queued }, none] = database.sessions.select();
  expect([queued, none.queued]).toEqual([texts.map((text) => ({ id: expect.any(String), text, paused: null })), []]);
  expect(new Set(queued.map(({ id }) => id)).size).toBe(texts.length);
  expect(database.table(fileDraftsTable).select()).toEqual([
    { sessionId: 's4', path: 'a.txt', page: '', draft: { text: 'mine' } },
  ]);
});
