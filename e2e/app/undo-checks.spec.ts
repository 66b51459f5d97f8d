import { expect } from '@playwright/test';
import { readFileSync, rmSync } from 'node:fs';
import { isRunning } from '../support/processes';
import { readFiles, writeFiles } from '../support/repository';
import { test } from './support/app';

/** Notes each run in the home folder, and waits for as long as the file `hold` exists there. */
const TEST_SCRIPT = `echo $$ >> ~/runs
while [ -e ~/hold ]; do sleep 0.05; done
if [ -e caller.txt ] && ! grep -q discount lib.txt; then echo 'discount is not defined'; exit 1; fi
`;
const CHECKS = [
  { name: 'build', run: 'true' },
  { name: 'test', run: 'sh test.sh' },
];

async function startWithChecks(app, checks = CHECKS) {
  await app.startWithProject({
    '.turnwise.json': JSON.stringify({ checks }),
    '.gitignore': 'dist/\n',
    'test.sh': TEST_SCRIPT,
    'lib.txt': 'nothing\n',
  });
  const session = await app.newShell();
  const { api } = await app.turnwise.connect();
  const { projectId } = session;
  await api.checks.trust({ projectId, fingerprint: (await api.checks.config({ projectId })).fingerprint });
  return session;
}

const runs = (app) => readFileSync(`${app.turnwise.home}/runs`, 'utf8').trim().split('\n');
const proof = (app) => app.dialog.getByRole('region', { name: 'Checks on the result' });

test('each way out says whether the checks pass, and its preview does not run them again', async ({ app }) => {
  const session = await startWithChecks(app);
  await app.turn(session, 'One', { 'lib.txt': 'discount\n', 'notes.md': 'one\n' });
  await app.turn(session, 'Two', { 'lib.txt': 'discounts\n', 'caller.txt': 'calls it\n' });
  await expect(app.chip(2)).toHaveAccessibleName(/checks passed/);

  await app.chip(1).click();
  await app.button('Undo this turn…').click();
  await expect(app.button('Keep the later work')).toContainText('checks pass');
  await expect(app.button('Take out what builds on it')).toContainText('test fails');
  await expect(app.button('Undo turn 2 too')).toContainText('checks pass');
  await app.shoot('ways-checked');
  const soFar = runs(app);

  await app.button('Take out what builds on it').click();
  await app.button(/^test fails without turn 1\. It passes now/).click();
  await expect(proof(app).getByRole('log')).toHaveText('discount is not defined');
  await app.shoot('proof-breaks');
  await app.button('Back to the choices').click();
  await app.button('Undo turn 2 too').click();
  await expect(proof(app)).toHaveText('build and test pass without turns 1 and 2.');
  expect(runs(app)).toEqual(soFar);

  await app.button('Undo turns 1 and 2').click();
  const after = app.page.getByRole('region', { name: 'Checks after the restore' });
  await expect(after).toContainText('build and test pass after restore 1');
  await app.shoot('checks-after-restore');
  await app.button('Dismiss', after).click();
  await expect(after).toBeHidden();
});

test('the checks of a preview hold nothing up and end with it, and a failure shows after the restore @posix', async ({
  app,
}) => {
  const session = await startWithChecks(app);
  const hold = `${app.turnwise.home}/hold`;
  await app.turn(session, 'One', { 'lib.txt': 'discount\n' });
  await app.turn(session, 'Two', { 'caller.txt': 'calls it\n' });
  await expect(app.chip(2)).toHaveAccessibleName(/checks passed/);
  const before = runs(app).length;

  writeFiles(app.turnwise.home, { hold: '' });
  await app.chip(1).click();
  await app.button('Undo this turn…').click();
  await expect(proof(app)).toContainText('Running the checks without turn 1');
  await expect.poll(() => runs(app).length).toBe(before + 1);
  const pid = Number(runs(app).at(-1));
  expect(isRunning(pid)).toBe(true);
  await app.page.keyboard.press('Escape');
  await expect.poll(() => isRunning(pid)).toBe(false);

  await app.button('Undo this turn…').click();
  await expect(proof(app)).toContainText('Running the checks');
  await app.button('Undo turn 1').click();
  await expect(app.dialog).toBeHidden();
  expect(readFiles(session.cwd)['lib.txt']).toBe('nothing\n');
  await app.page.keyboard.press('Escape');
  await expect(app.page.getByRole('region', { name: 'Checks after the restore' })).toContainText('Running the checks');
  rmSync(hold);
  await expect(app.page.getByRole('region', { name: 'Failing check' })).toContainText('sh test.sh fails');
});

test('a preview blames the undo neither for a check that fails already, nor for one that fails only in the copy', async ({
  app,
}) => {
  const session = await startWithChecks(app, [
    { name: 'bundle', run: 'cat dist/built-by-hand' },
    { name: 'lint', run: 'echo untidy; false' },
  ]);
  writeFiles(session.cwd, { 'dist/built-by-hand': '' });
  await app.turn(session, 'One', { 'lib.txt': 'discount\n' });
  await expect(app.chip(1)).toHaveAccessibleName(/fail/);

  await app.chip(1).click();
  await app.button('Undo this turn…').click();
  await expect(proof(app).getByRole('button')).toHaveText([
    /^bundle cannot tell: in a scratch folder it fails even on the files as they are now\./,
    /^lint fails without turn 1, but it fails now too\./,
  ]);
  await app.button(/^lint fails/, proof(app)).click();
  await expect(proof(app).getByRole('log')).toHaveText('untidy');
  await app.shoot('proof-unsure');
  await expect(app.button('Undo turn 1')).toBeEnabled();
});
