import { expect, test } from 'vitest';
import { recording, replay, turnsIn } from '../testing';
import { copilot } from './copilot';
import { interpretCopilot } from './interpreter';

const request = { cwd: '/', env: {}, scratch: '/s', help: '--session-id <id> --log-dir <x>', args: [], addDirs: [] };
const argsFor = async (changes) => (await copilot.launch({ ...request, ...changes })).args;

test('names a new conversation and logs in private, unless the user says otherwise', async () => {
  expect(await argsFor({ prompt: '!ls' })).toEqual([
    expect.stringMatching(/^--session-id=[\da-f-]{36}$/),
    '--log-dir',
    '/s',
    '--interactive=\\!ls ',
  ]);
  expect(await argsFor({ args: ['--continue', '--log-dir=mine'] })).toEqual(['--continue', '--log-dir=mine']);
});

test("resumes the session's own conversation, with whichever flag this version has", async () => {
  expect(await argsFor({ args: ['--continue'], conversation: 'x' })).toEqual(['--session-id=x', '--log-dir', '/s']);
  expect(await argsFor({ conversation: 'x', help: '' })).toEqual(['--resume=x']);
});

test.each(['two-turns', 'api-error', 'dialogs', 'subagent'])(
  'with progress reports turned off, the log alone gives the same turns for %s',
  (scenario) => {
    const batches = recording('copilot', scenario);
    const silent = batches.map(({ at, signals }) => ({ at, signals: signals.filter((signal) => !signal.progress) }));
    expect(turnsIn(replay(interpretCopilot, silent))).toEqual(turnsIn(replay(interpretCopilot, batches)));
  },
);
