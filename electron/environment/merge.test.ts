// @module-tag posix
import { expect, test } from 'vitest';
import { mergeEnvironments, withLocale } from './merge';

test("an app started from the Dock gets the login shell's PATH, in its order", () => {
  const login = { PATH: '/nvm/bin:/usr/bin:/bin', ANTHROPIC_BASE_URL: 'u' };
  expect(mergeEnvironments({ PATH: '/usr/bin:/bin' }, login)).toEqual(login);
});

test('what was added for this run comes first', () => {
  const merged = mergeEnvironments({ PATH: '/venv/bin:/bin', KEY: 'now' }, { PATH: '/nvm/bin:/bin', KEY: 'profile' });
  expect(merged).toEqual({ PATH: '/venv/bin:/nvm/bin:/bin', KEY: 'now' });
});

test('a terminal that has put one of its folders first keeps that order', () => {
  const PATH = '/node18/bin:/node22/bin:/bin';
  expect(mergeEnvironments({ PATH }, { PATH: '/node22/bin:/bin:/node18/bin' })).toEqual({ PATH });
});

test("the user's own npm settings stay, and those that npm exported go", () => {
  const login = { PATH: '/bin', npm_config_prefix: '/home/me/.local' };
  const own = { npm_config_registry: 'https://npm.example.invalid' };
  expect(mergeEnvironments(own, login)).toEqual({ ...login, ...own });
  expect(mergeEnvironments({ ...own, npm_config_prefix: '/usr', npm_execpath: '/npm' }, login)).toEqual(login);
});

test("VS Code's password helper for git keeps what it needs", () => {
  const helper = { PATH: '/bin', GIT_ASKPASS: '/code/askpass.sh', VSCODE_GIT_ASKPASS_NODE: '/code/node' };
  expect(mergeEnvironments({ ...helper, VSCODE_INJECTION: '1' }, {})).toEqual(helper);
});

test('nothing of npm, Electron, the outer terminal or a parent agent reaches an agent', () => {
  const inherited = {
    PATH: '/src/turnwise/node_modules/.bin:/src/node_modules/.bin:/tools/node_modules/.bin:/bin',
    npm_config_local_prefix: '/src/turnwise',
    ELECTRON_RUN_AS_NODE: '1',
    TERM_PROGRAM: 'vscode',
    CLAUDECODE: '1',
    CLAUDE_CODE_CHILD_SESSION: '1',
    CLAUDE_CODE_MESSAGING_TOKEN: 't',
    CODEX_THREAD_ID: 'id',
    CODEX_SANDBOX_NETWORK_DISABLED: '1',
    OPENCODE_SERVER_PASSWORD: 'of one launch',
    TURNWISE_LAUNCH_VARIABLES: 'OPENCODE_SERVER_PASSWORD',
    CLAUDE_CODE_USE_BEDROCK: '1',
    GIT_INDEX_FILE: '/x',
    TURNWISE_SHELL: 'a side shell, whose closing ends all that carries this',
  };
  expect(mergeEnvironments(inherited, { CLAUDECODE: '1' })).toEqual({
    CLAUDE_CODE_USE_BEDROCK: '1',
    PATH: '/tools/node_modules/.bin:/bin',
  });
});

test('only macOS gets a locale, and only if the user has none', () => {
  expect(['darwin', 'linux', 'win32'].map((platform) => withLocale({}, platform))).toEqual([
    { LANG: 'en_US.UTF-8' },
    {},
    {},
  ]);
  expect(withLocale({ LC_CTYPE: 'UTF-8' }, 'darwin')).toEqual({ LC_CTYPE: 'UTF-8' });
});
