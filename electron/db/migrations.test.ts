import Database from 'libsql';
import { expect, test } from 'vitest';
import { migrations } from './migrations';

test('turns from before their own words were recorded get them from their text', () => {
  const own = {
    'Add a cart': null,
    'Add tax\n\nBefore you finish, run these checks. Fix what fails.': 'Add tax',
    'Goal: It sums\n\nKeep working until it holds. Do not weaken, skip or delete a check or a test.': 'Goal: It sums',
    'Fix the failing checks: test, lint.': '',
    'Address these 2 review comments.\n\na.md:1': '',
    'Undo the changes to a.md that you made for "Add tax", and keep all later work.': '',
  };
  const database = new Database(':memory:');
  database.exec('CREATE TABLE turns (prompt TEXT)');
  for (const prompt of Object.keys(own)) database.prepare('INSERT INTO turns VALUES (?)').run(prompt);
  database.exec(migrations.find((migration) => migration.includes('ADD ownWords')));
  expect(database.prepare('SELECT prompt, ownWords FROM turns').raw().all()).toEqual(Object.entries(own));
  database.close();
});

test("a fork's row gives its turns their origin, and itself a lineage", () => {
  const database = new Database(':memory:');
  database.exec(`
    CREATE TABLE sessions AS SELECT 'parent' AS id, 0 AS ownWorktree;
    CREATE TABLE restores (n);
    CREATE TABLE turns AS SELECT 'fork' AS sessionId, value AS n FROM json_each('[1, 2, 3]');
    CREATE TABLE forks (sessionId, parentId, parentName, turns, snapshot, cutAt, agents);
    INSERT INTO forks VALUES ('fork', 'parent', 'Cart', 2, 'abc', 7, '["claude", "codex"]');
  `);
  database.exec(migrations.find((migration) => migration.includes('ADD inheritedFrom')));
  const values = (sql) =>
    database
      .prepare(sql)
      .raw()
      .all()
      .flat()
      .map((text) => JSON.parse(text));
  const origin = (agent) => ({ sessionId: 'parent', sessionName: 'Cart', agent });
  expect(values('SELECT inheritedFrom FROM turns')).toEqual([origin('claude'), origin('codex'), null]);
  expect(values('SELECT lineage, beganInCheckout FROM forks')).toEqual([
    [{ parentId: 'parent', forkId: 'fork', snapshot: 'abc', at: 7, turns: 2 }],
    1,
  ]);
  database.close();
});
