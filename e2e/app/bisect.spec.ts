import { expect } from '@playwright/test';
import { rmSync } from 'node:fs';
import path from 'node:path';
import { writeFiles } from '../support/repository';
import { test } from './support/app';

const BUILD = `while [ -e ~/hold ]; do sleep 0.05; done
grep -q bundler tsconfig.json || { echo 'error TS2307: Cannot find module <b>@/routes</b>'; exit 2; }
`;

test('a failing check leads to the turn that broke it, and to its undo', async ({ app }) => {
  const root = await app.startWithProject({
    'build.sh': BUILD,
    'tsconfig.json': '{ "moduleResolution": "bundler" }\n',
  });
  const session = await app.newShell();
  await app.turn(session, 'Move the users route', { 'users.ts': 'users\n' });
  await app.turn(session, 'Tidy up anything left over', { 'tsconfig.json': '{ "moduleResolution": "node" }\n' });
  await app.turn(session, 'Fix the pagination', { 'pages.ts': 'pages\n' });
  writeFiles(root, { '.turnwise.json': JSON.stringify({ checks: [{ name: 'build', run: 'sh build.sh' }] }) });
  await app.command('Verify the work');
  await app.button('Trust these commands').click();
  await app.button('Run now').click();

  const banner = app.page.getByRole('region', { name: 'Failing check' });
  await expect(banner).toContainText('sh build.sh fails.');
  await app.shoot('bisect-offer');
  writeFiles(app.turnwise.home, { hold: '' });
  await app.button('Find the turn that broke it').click();
  await expect(banner).toContainText('Run 1: the files after turn');
  await app.page.reload();
  await expect(banner).toContainText('Run 1: the files after turn');
  await app.shoot('bisect-running');
  await app.button('Cancel', banner).click();
  await expect(app.button('Find the turn that broke it')).toBeFocused();

  rmSync(path.join(app.turnwise.home, 'hold'));
  await app.command('Find the turn that broke build');
  await expect(banner).toContainText(
    'sh build.sh has failed since turn 2, which changed tsconfig.json. It passes without that turn.',
  );
  await app.button('turn 2', banner).click();
  await expect(app.desk.getByRole('heading', { name: /Tidy up/ })).toBeVisible();
  await app.shoot('bisect-found');
  await app.command('Show the failing output');
  await expect(app.dialog).toContainText('Cannot find module <b>@/routes</b>');
  await app.shoot('bisect-output');
  await app.button('Close', app.dialog).click();

  await app.button('Undo turn 2…', banner).click();
  await app.button('Undo turn 2', app.dialog).click();
  await expect(banner).toBeHidden();
});
