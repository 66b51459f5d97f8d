import Connection from 'libsql';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, readlinkSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { git, readFiles } from '../../e2e/support/repository';
import { newWorld, startWorld } from '../../e2e/support/world';
import { dataFolder } from '../base/data-folder';
import { FEATURE_TABLES } from '../features/all';
import { openCheckedDatabase } from './database';
import { damageNotice } from './notice';

const PAGE = 4096;

function databaseFiles(folder: string) {
  const names = readdirSync(folder).filter((name) => name.startsWith('turnwise.db'));
  return Object.fromEntries(names.map((name) => [name, readFileSync(path.join(folder, name), 'base64')]));
}

const setAside = ({ damaged }) => databaseFiles(path.join(damaged, readdirSync(damaged).sort()[0]));

/** Only Linux tells. */
function openFilesIn(folder: string) {
  const links = existsSync('/proc/self/fd') ? readdirSync('/proc/self/fd').map((fd) => `/proc/self/fd/${fd}`) : [];
  return links
    .filter(existsSync)
    .map((link) => readlinkSync(link))
    .filter((file) => file.startsWith(folder));
}

const spoilPageWith = (text: string) => (bytes: Buffer) => {
  const start = Math.floor(bytes.indexOf(text) / PAGE) * PAGE;
  return bytes.fill(0xee, start, start + PAGE);
};

test('a damaged database is set aside as it is, what is whole is salvaged, and no work is lost @slow', async () => {
  const { turnwise, api, engine, open, repository, project } = await startWorld();
  const { data } = turnwise;
  const session = await open();
  const { sessionId } = session;
  const { post } = await session.turn({ 'work.txt': 'only here\n' }, 'A PROMPT');
  await api.review.setViewed({ sessionId, key: 'A VIEWED FILE', viewed: true });
  const taskId = await api.forks.retry({ sessionId, turn: 1, prompt: 'A TASK', attempts: [{ agent: 'shell' }] });
  await api.tasks.started({ taskId });
  await api.sessions.close({ sessionId });
  await Promise.all([once(engine.process, 'exit'), turnwise.run(['stop'])]);
  const sound = readFileSync(data.database);

  const cases: [string, (bytes: Buffer) => Buffer, { projects: number; turns: number }][] = [
    ['header', (bytes) => bytes.fill(0, 0, 100), { projects: 0, turns: 0 }],
    ['version', (bytes) => bytes.fill(0, 60, 64), { projects: 0, turns: 0 }],
    ['emptied', () => Buffer.alloc(0), { projects: 0, turns: 0 }],
    ['truncated', (bytes) => bytes.subarray(0, PAGE), { projects: 0, turns: 0 }],
    ['its last page', (bytes) => bytes.subarray(0, -PAGE), { projects: 1, turns: 1 }],
    ['its last bytes', (bytes) => bytes.subarray(0, -10), { projects: 1, turns: 1 }],
    ['a minor table', spoilPageWith('A VIEWED FILE'), { projects: 1, turns: 1 }],
    ['the tasks', spoilPageWith('A TASK'), { projects: 1, turns: 1 }],
    ['the turns', spoilPageWith('A PROMPT'), { projects: 1, turns: 0 }],
    [
      'a value',
      (bytes) => bytes.fill('?', bytes.indexOf('["work.txt'), bytes.indexOf('["work.txt') + 1),
      { projects: 1, turns: 0 },
    ],
  ];
  for (const [name, spoil, kept] of cases) {
    const copy = dataFolder(path.join(turnwise.root, name));
    mkdirSync(copy.snapshots, { recursive: true });
    writeFileSync(copy.database, spoil(Buffer.from(sound)));
    writeFileSync(`${copy.database}-wal`, 'a log'.repeat(20));
    writeFileSync(`${copy.database}-shm`, 'its index');
    const before = databaseFiles(copy.root);
    const database = openCheckedDatabase(copy, FEATURE_TABLES);
    expect(setAside(copy), name).toEqual(before);
    // Windows cannot rename or delete a file that is open.
    expect([...openFilesIn(copy.damaged), ...openFilesIn(copy.scratch)], name).toEqual([]);
    expect({ projects: database.projects.select().length, turns: database.turns.select().length }, name).toEqual(kept);
    expect(database.sessions.select({}, ['pinned']), name).toEqual(kept.turns ? [{ pinned: true }] : []);
    expect(damageNotice(copy), name).toMatch(kept.turns ? /were recovered/ : /could not be recovered/);
    expect(damageNotice(copy)!.includes('were not: viewed.'), name).toBe(name === 'a minor table');
    database.close();
    openCheckedDatabase(copy, FEATURE_TABLES).close();
    expect(readdirSync(copy.damaged), name).toHaveLength(2);
  }

  // The project is known and its session is not, so the sweep meets snapshots that nothing claims.
  const spoilt = spoilPageWith('A PROMPT')(Buffer.from(sound));
  writeFileSync(data.database, spoilt);
  await turnwise.serve();
  const next = await turnwise.connect();
  expect(setAside(data)['turnwise.db']).toBe(spoilt.toString('base64'));
  const listed = await turnwise.run(['sessions']);
  expect(listed.code).toBe(0);
  for (const place of [data.damaged, data.worktrees, data.snapshots]) expect(listed.stderr).toContain(place);
  for await (const { problems } of await next.api.engine.watch()) {
    expect(problems).toEqual([damageNotice(data)]);
    break;
  }
  expect(await next.api.projects.add({ folder: repository })).toMatchObject({ id: project.id });
  await next.api.snapshots.sweep({ early: project.id });
  expect(git(data.store(project.id), 'show', `${post}:files/work.txt`)).toBe('only here');
  expect(readFiles(session.cwd)['work.txt']).toBe('only here\n');
  rmSync(data.damageNotice);
  expect((await next.api.engine.doctor()).problems).toEqual([]);
});

test('data from a newer version is refused, and not a byte of it changes', async () => {
  const turnwise = newWorld();
  const { data } = turnwise;
  // As a newer engine leaves it when it crashes, with its migration still in the log.
  const source = path.join(turnwise.root, 'turnwise.db');
  const newer = new Connection(source);
  newer.exec('PRAGMA journal_mode = WAL; CREATE TABLE later (x); PRAGMA user_version = 999');
  for (const suffix of ['', '-wal']) writeFileSync(data.database + suffix, readFileSync(source + suffix));
  newer.close();
  const before = databaseFiles(data.root);

  const { code, stderr } = await turnwise.run(['sessions']);
  expect([code, stderr]).toEqual([1, expect.stringContaining('a newer Turnwise wrote it, so update Turnwise')]);
  expect(databaseFiles(data.root)).toEqual(before);
  expect(existsSync(data.damaged)).toBe(false);
  expect(readFileSync(data.log, 'utf8')).toContain('the database has format 999');
});
