import { setTimeout as sleep } from 'node:timers/promises';

/** A user's side of an agent's terminal. */
export interface Keyboard {
  keys(text: string): Promise<unknown>;
  screen(): Promise<string>;
}

export const ESC = '\x1b';
export const ENTER = '\r';
export const UP = '\x1b[A';
export const LEFT = '\x1b[D';
export const DOWN = '\x1b[B';
export const BACKSPACE = '\x7f';

export async function until(what: string, holds: () => unknown, timeoutMs = 60_000): Promise<void> {
  for (const deadline = Date.now() + timeoutMs; !(await holds()); await sleep(25)) {
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${what}.`);
  }
}

export const sees = (user: Keyboard, text: RegExp) => until(String(text), async () => text.test(await user.screen()));

/** Pastes `text`, waits to see it, and presses `key`. */
export async function submit(user: Keyboard, text: string, key = ENTER): Promise<void> {
  const count = async () => (await user.screen()).split(text.replace(/^!/, '').slice(0, 30)).length;
  const before = await count();
  await user.keys(`\x1b[200~${text}\x1b[201~`);
  await until(`"${text}" in the input`, async () => (await count()) > before);
  await user.keys(key);
}

/** Types the start of a mention of README.md, so that Enter picks the completion. */
export async function openCompletion(user: Keyboard): Promise<void> {
  await user.keys('\x1b[200~look at \x1b[201~');
  await sees(user, /look/);
  for (const key of '@READ') await user.keys(key).then(() => sees(user, new RegExp(`at .*${key}`)));
  await sees(user, /README\.md/);
}

/** Agents ignore keys in a dialog's first moments, so that typing cannot answer it by accident. */
const DIALOG_GUARD_MS = 1000;

export async function answer(user: Keyboard, dialog: RegExp, key: string): Promise<void> {
  await sees(user, dialog);
  await sleep(DIALOG_GUARD_MS);
  await user.keys(key);
}

/** A shell command that waits until `file` exists. */
export const waitFor = (file: string) => `until [ -e ${file} ]; do sleep 0.1; done`;
