import { expect } from '@playwright/test';
import { drive } from '../support/drive';
import { test } from './support/app';
import { IN_ELECTRON } from './support/host';

test('what needs the user is listed by urgency, announced once, and cleared by a look', async ({ app }) => {
  test.skip(IN_ELECTRON, 'The desktop shell notifies by itself.');
  test.slow();
  await app.startWithProject({ '.turnwise.json': '{"checks": [{"name": "test", "run": "test ! -e bad"}]}' });
  const { page } = app;
  const { projectId } = await app.newShell();
  const { api } = await app.turnwise.connect();
  await api.checks.trust({ projectId, fingerprint: (await api.checks.config({ projectId })).fingerprint });
  const open = async (name: string) => {
    const { id, cwd } = await api.sessions.create({ projectId, agent: 'shell', name });
    return drive(api, id, cwd);
  };
  const [old, cart, search] = [await open('Old news'), await open('Cart totals'), await open('Search by colour')];
  const needs = page.getByRole('region', { name: 'Needs you' }).getByRole('listitem');
  const heading = page.getByRole('heading', { level: 1 });
  await old.turn({ 'a.txt': 'a\n' });
  await expect(needs).toHaveCount(1);

  // A headless browser has no desktop to show notifications on, and its window never loses the focus.
  await page.addInitScript(() => {
    window.notices = [];
    window.Notification = class extends EventTarget {
      static permission = 'default';
      static requestPermission = async () => (this.permission = 'granted');
      constructor(title, { body }) {
        super();
        window.notices.push(Object.assign(this, { text: `${title}: ${body}` }));
      }
      close() {
        this.closed = true;
      }
    };
  });
  const setFocus = (focused: boolean) =>
    page.evaluate((has) => {
      document.hasFocus = () => has;
      dispatchEvent(new Event(has ? 'focus' : 'blur'));
    }, focused);
  const notices = () => page.evaluate(() => window.notices.map(({ text, closed }) => (closed ? 'closed' : text)));
  await page.reload();
  await app.button('Allow notifications in this browser').click();

  await cart.turn({ 'cart.ts': 'one\ntwo\n' });
  await expect(needs).toHaveCount(2);
  await search.turn({ bad: 'a\n' });
  await expect(needs).toHaveText([/Search.*turn 1 fails checks/, /Old news.*finished turn 1/, /Cart.*finished turn 1/]);
  await expect(app.sidebar.getByRole('listitem').nth(2)).toHaveText(/Cart totals\+2 −0.*finished turn 1.*checks pass/);
  await expect(page).toHaveTitle(/^\(3\) /);
  expect(await notices()).toEqual([
    'Cart totals: Shell in shop: finished turn 1',
    'Search by colour: Shell in shop: turn 1 fails checks',
  ]);
  await app.shoot('needs-you');

  await app.shortcut('Y');
  await expect(heading).toHaveText('Search by colour');
  await expect(needs).toHaveCount(2);
  await page.evaluate(() => window.notices[0].dispatchEvent(new Event('click')));
  await expect(page).toHaveTitle('(1) Cart totals – Turnwise');
  await cart.turn({ 'cart.ts': 'seen\n' });
  await api.sessions.wait(cart);

  await setFocus(false);
  // It goes over the page's own socket, so the engine has heard of the blur before it answers.
  await app.turn(await cart.now(), 'Unseen', { 'cart.ts': 'unseen\n' });
  await expect(needs.last()).toHaveText(/Cart.*finished turn 3/);
  await expect.poll(notices).toEqual(['closed', 'closed', 'Cart totals: Shell in shop: finished turn 3']);
  await setFocus(true);
  await expect(needs).toHaveCount(1);

  await api.preferences.update({ notifications: false });
  await search.keys('exit 3\r');
  await expect(needs).toHaveText([/Search.*exited with 3/, /Old news/]);
  await expect(page).toHaveTitle('Cart totals – Turnwise');
  expect(await notices()).toEqual(['closed', 'closed', 'closed']);
});
