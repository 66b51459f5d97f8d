import { expect, test } from 'vitest';
import { Screen } from '../../terminal/screen';
import { recording, replay, turnsIn } from '../testing';
import { codex } from './codex';
import { interpretCodex } from './interpreter';

const request = { cwd: '/', env: {}, scratch: '/', help: '-c, --config <x>\n--no-daemon', args: [], addDirs: [] };
const argsFor = async (changes) => (await codex.launch({ ...request, ...changes })).args;
const TITLE = ['--config', "tui.terminal_title=['thread-id']"];

test('stays out of the daemon and names its thread in the title', async () => {
  expect(await argsFor({ prompt: 'login' })).toEqual(['--no-daemon', ...TITLE, '--', 'login ']);
  expect(await argsFor({ args: ['--no-daemon'] })).toEqual([...TITLE, '--no-daemon']);
});

test("resumes the session's own conversation, not the one that the user first picked", async () => {
  for (const picked of [[], ['resume', '--last'], ['fork', 'theirs']]) {
    const args = await argsFor({ args: [...picked, '--model', 'x'], conversation: 'ours' });
    expect(args).toEqual(['resume', 'ours', '--no-daemon', ...TITLE, '--model', 'x']);
  }
});

test("a goal's first turn is the user's, and the next is the agent's", () => {
  expect(turnsIn(replay(interpretCodex, recording('codex', 'goal')))).toMatchObject([
    { prompt: '/goal Polish it', trigger: 'key', outcome: 'done' },
    { prompt: '/goal Polish it', trigger: 'agent', outcome: 'interrupted' },
  ]);
});

test('a review is a turn, and a subagent that fails does not keep its turn open', () => {
  expect(turnsIn(replay(interpretCodex, recording('codex', 'review-and-failed-subagent')))).toMatchObject([
    { prompt: '[[subagent <<fail 400>>]]', outcome: 'done' },
    { prompt: '/review the cart', reply: 'Done.', outcome: 'done' },
  ]);
});

test.each([
  ['between rules', '────────\r\n› \x1b[2mAsk\x1b[m\r\n────────', true],
  ['among drifting dots', ' ⠄\r\n›⠁\x1b[2mAsk\x1b[m ⠠\r\n  ⢀', true],
  ['with a draft on its second line', '────────\r\n› \r\n  draft', false],
])('an input %s', async (_, drawing, empty) => {
  const screen = new Screen({ cols: 20, rows: 5 }, () => {});
  screen.xterm.write(`${drawing}\x1b[2;3H`);
  await screen.settled();
  expect(codex.showsEmptyInput(screen)).toBe(empty);
});
