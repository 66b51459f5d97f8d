import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentId } from '../support/agent-homes';

/** A user's side of an agent's terminal. */
export interface Keyboard {
  keys(text: string): Promise<unknown>;
  screen(): Promise<string>;
}

export const ESC = '\x1b';
export const ENTER = '\r';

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

/** Agents ignore keys in a dialog's first moments, so that typing cannot answer it by accident. */
const DIALOG_GUARD_MS = 1000;

export async function answer(user: Keyboard, dialog: RegExp, key: string): Promise<void> {
  await sees(user, dialog);
  await sleep(DIALOG_GUARD_MS);
  await user.keys(key);
}

/** How a user does the same thing in each agent. */
interface Habits {
  interrupt(user: Keyboard): Promise<unknown>;
  runCommand(user: Keyboard, command: string): Promise<unknown>;
  startAfresh(user: Keyboard): Promise<unknown>;
  /** The key that keeps a prompt for the next turn. OpenCode has none. */
  queueKey?: string;
  /** A slash command that opens a list, and what the list shows. */
  picker: [string, RegExp];
  /** What the screen shows of each dialog. */
  dialogs: { permission: RegExp; question: RegExp };
}

const escapeOnce = (user: Keyboard) => user.keys(ESC);
const withBang = (user: Keyboard, command: string) => submit(user, `!${command}`);

export const HABITS: Record<AgentId, Habits> = {
  claude: {
    interrupt: escapeOnce,
    runCommand: withBang,
    startAfresh: (user) => submit(user, '/clear'),
    queueKey: ENTER,
    picker: ['/model', /Select model/],
    dialogs: { permission: /Do you want to proceed/, question: /enter to select/i },
  },
  codex: {
    interrupt: escapeOnce,
    runCommand: withBang,
    startAfresh: (user) => submit(user, '/clear'),
    queueKey: '\t',
    picker: ['/model', /Select Model/],
    dialogs: { permission: /Yes, proceed/, question: /enter to submit/i },
  },
  copilot: {
    // Two keys in one write, in the kitty encoding so that they are not read as Alt+Esc.
    interrupt: (user) => user.keys('\x1b[27u\x1b[27u'),
    runCommand: withBang,
    startAfresh: (user) => submit(user, '/new'),
    queueKey: '\x11',
    picker: ['/model', /Search models/],
    dialogs: { permission: /Do you want to run this command/, question: /enter accept/ },
  },
  opencode: {
    async interrupt(user) {
      await sees(user, /esc interrupt/);
      await user.keys(ESC);
      await sees(user, /again to interrupt/);
      await user.keys(ESC);
    },
    async runCommand(user, command) {
      await user.keys('!');
      await sees(user, /exit shell mode/);
      await submit(user, command);
    },
    startAfresh: (user) => submit(user, '/new'),
    picker: ['/models', /Select model/],
    dialogs: { permission: /Allow once/, question: /enter submit/ },
  },
};

/** A shell command that waits until `file` exists. */
export const waitFor = (file: string) => `until [ -e ${file} ]; do sleep 0.1; done`;
