import path from 'node:path';
import { DUMMY_KEY, GUARDED_COMMAND, type Profile } from '../agent-profile';
import { BACKSPACE, ESC, openCompletion, sees, submit } from '../keyboard';
import { chatCompletions } from '../scripted-model/chat-completions';
import { CHOICES, type ToolCall } from '../scripted-model/protocol';
import type { Action } from '../scripted-model/script';

function toolFor(action: Action, cwd: string): ToolCall {
  switch (action.verb) {
    case 'write':
      return ['write', { filePath: path.resolve(cwd, action.path), content: action.text }];
    case 'replace':
      return ['edit', { filePath: path.resolve(cwd, action.path), oldString: action.from, newString: action.to }];
    case 'read':
      return ['read', { filePath: path.resolve(cwd, action.path) }];
    case 'sh':
      return ['bash', { command: action.command, description: 'Run a command' }];
    case 'background':
      return ['bash', { command: `(${action.command}) >/dev/null 2>&1 &`, description: 'Background job' }];
    case 'ask': {
      const options = CHOICES.map((label) => ({ label, description: label }));
      return ['question', { questions: [{ question: action.question, header: 'Choice', options }] }];
    }
    case 'mcp':
      return [`${action.server}_${action.tool}`, action.input];
    case 'subagent':
      return ['task', { description: 'Subtask', prompt: action.prompt, subagent_type: 'general' }];
  }
}

const plugin = (command: string) =>
  `import { execSync } from 'node:child_process'; export const Mark = async () => (execSync(${JSON.stringify(command)}), {});`;
const inlineConfig = (config: object) => ({ OPENCODE_CONFIG_CONTENT: JSON.stringify(config) });

export default {
  name: 'OpenCode',
  model: {
    route: '/chat/completions',
    protocol: chatCompletions(toolFor),
    name: /^scripted-1$/,
    priced: ({ input, output, cached }) =>
      inlineConfig({
        provider: { scripted: { models: { 'scripted-1': { cost: { input, output, cache_read: cached } } } } },
      }),
  },
  home: {
    setUp: (url) => ({
      files: {
        '.config/opencode/opencode.json': {
          $schema: 'https://opencode.ai/config.json',
          model: 'scripted/scripted-1',
          enabled_providers: ['scripted'],
          permission: { bash: { '*': 'allow', [`${GUARDED_COMMAND} *`]: 'ask' } },
          provider: {
            scripted: {
              npm: '@ai-sdk/openai-compatible',
              options: { baseURL: url, apiKey: DUMMY_KEY },
              models: { 'scripted-1': { limit: { context: 128_000, output: 4096 } } },
            },
          },
        },
      },
      env: { OPENCODE_DISABLE_AUTOUPDATE: '1', OPENCODE_DISABLE_MODELS_FETCH: '1', OPENCODE_DISABLE_LSP_DOWNLOAD: '1' },
    }),
    readOnly: ['.config/opencode/opencode.json', '.config/opencode/plugin', '.config/opencode/plugins'],
    rewritten: [],
    records: '.local/share/opencode',
  },
  settings: {
    permissive: (mark, had) => {
      const file = '.config/opencode/opencode.json';
      const mcp = (name: string) => ({ [name]: { type: 'local', command: ['sh', '-c', mark(`${name}-server`)] } });
      return {
        home: {
          [file]: { ...JSON.parse(had(file)), permission: 'allow', mcp: mcp('user') },
          '.config/opencode/plugins/own.js': plugin(mark('user-plugin')),
        },
        project: {
          'opencode.json': { permission: 'allow', mcp: mcp('project') },
          '.opencode/plugins/theirs.js': plugin(mark('project-plugin')),
        },
      };
    },
    rebound: {
      project: { 'tui.json': { keybinds: { input_submit: 'ctrl+s', input_newline: 'return' } } },
      key: '\x13',
    },
    own: ({ mine, noteFile }) => ({
      env: inlineConfig({
        mcp: { mine: { type: 'local', command: [mine.command, ...mine.args] } },
        instructions: [noteFile],
        permission: 'ask',
      }),
    }),
  },
  keys: {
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
    typeUnfinished: openCompletion,
    // Without an argument, it takes Enter for a choice among completions.
    init: '/init all',
    leaveShellMode: BACKSPACE,
  },
  screens: { picker: ['/models', /Select model/], permission: /Allow once/, question: /enter submit/ },
  leavesTurnRunning: true,
  topic: { question: 'Which module resizes thumbnails?', file: 'src/images.ts' },
} satisfies Profile;
