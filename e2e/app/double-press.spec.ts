import { expect } from '@playwright/test';
import { test } from './support/app';
import { Desk } from './support/desk';

test('a double click or a double Enter starts one thing', async ({ app }) => {
  await app.startWithProject();
  const { page } = app;
  const rows = app.sidebar.getByRole('listitem');
  await app.button('New shell session').dblclick({ delay: 120 });
  await app.shellReady();
  await app.button('New shell session').focus();
  await page.keyboard.press('Enter');
  await page.keyboard.press('Enter');
  await expect(rows.nth(1).getByRole('button')).toHaveAttribute('aria-current', 'true');
  await app.shellReady();
  expect(await app.sessions()).toHaveLength(2);

  // The first click turns the button into "End turn".
  await app.button('Start turn').dblclick({ delay: 120 });
  await expect(app.turnBar.getByRole('button', { name: /, running$/ })).toBeVisible();
  await app.button('End turn').dblclick();
  await expect(app.button('Start turn')).toBeVisible();

  const doubles = [
    (button) => button.dblclick(),
    (button) => button.focus().then(() => Promise.all([1, 2].map(() => page.keyboard.press('Enter')))),
    // Two presses that are too far apart to be a double one, both before the engine has answered.
    (button) => button.evaluate((element) => [element.click(), element.click()]),
  ];
  for (const pressTwice of doubles) {
    await app.command('Close session');
    await new Desk(app).confirm();
    await app.button(/^Closed sessions/).click();
    await pressTwice(app.button('Resume'));
    await expect(rows.nth(1).getByRole('button')).toHaveAttribute('aria-current', 'true');
    await app.shellReady();
  }
  await expect(page.getByText('already running')).toHaveCount(0);
  expect((await app.sessions()).map(({ turnCount }) => turnCount)).toEqual([0, 1]);

  // The second click lands outside the dialog that the first has opened.
  await app.button('Settings').dblclick({ delay: 120 });
  await expect(app.dialog).toHaveAccessibleName('Settings');
});
