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
