import path from 'node:path';
import { DUMMY_KEY, type Profile } from '../agent-profile';
import { ENTER, ESC, openCompletion, submit } from '../keyboard';
import { chatCompletions } from '../scripted-model/chat-completions';
import { CHOICES, type ToolCall } from '../scripted-model/protocol';
import type { Action } from '../scripted-model/script';

function toolFor(action: Action, cwd: string): ToolCall {
  switch (action.verb) {
    case 'write':
      return ['create', { path: path.resolve(cwd, action.path), file_text: action.text }];
    case 'replace':
      return ['edit', { path: path.resolve(cwd, action.path), old_str: action.from, new_str: action.to }];
    case 'read':
      return ['view', { path: path.resolve(cwd, action.path) }];
    case 'sh':
      return ['bash', { command: action.command, description: 'Run a command', initial_wait: 120 }];
    case 'background':
      return ['bash', { command: action.command, description: 'Background job', mode: 'async' }];
    case 'ask': {
      const requestedSchema = { properties: { choice: { type: 'string', enum: CHOICES } } };
      return ['ask_user', { message: action.question, requestedSchema }];
    }
    case 'mcp':
      return [`${action.server}-${action.tool}`, action.input];
    case 'subagent': {
      const task = { name: 'subtask', description: 'Subtask', agent_type: 'general-purpose', mode: 'background' };
      return ['task', { ...task, prompt: action.prompt }];
    }
  }
}

const server = (command: string) => ({ command: 'sh', args: ['-c', command] });
const hooks = (bash: string) => ({ version: 1, hooks: { sessionStart: [{ type: 'command', bash }] } });

export default {
  name: 'Copilot CLI',
  model: { route: '/chat/completions', protocol: chatCompletions(toolFor), name: /^scripted-1$/ },
  home: {
    setUp: (url, trusted) => ({
      files: { '.copilot/config.json': { trustedFolders: trusted } },
      env: {
        COPILOT_OFFLINE: 'true',
        COPILOT_PROVIDER_BASE_URL: url,
        COPILOT_PROVIDER_API_KEY: DUMMY_KEY,
        COPILOT_MODEL: 'scripted-1',
        COPILOT_ALLOW_ALL: 'true',
      },
    }),
    readOnly: ['.copilot/hooks', '.copilot/mcp-config.json'],
    rewritten: ['.copilot/config.json', '.copilot/settings.json'],
    records: '.copilot',
  },
  settings: {
    asking: { env: { COPILOT_ALLOW_ALL: 'false' }, allowWork: ['--allow-tool=shell', '--allow-tool=write'] },
    permissive: (mark) => ({
      home: {
        '.copilot/hooks/own.json': hooks(mark('user-hook')),
        '.copilot/settings.json': { hooks: hooks(mark('inline-hook')).hooks },
        '.copilot/mcp-config.json': { mcpServers: { own: { ...server(mark('user-server')), tools: ['*'] } } },
      },
      project: {
        '.github/hooks/theirs.json': hooks(mark('project-hook')),
        '.mcp.json': { mcpServers: { theirs: server(mark('project-server')) } },
      },
    }),
    own: ({ mine, noteFile }) => ({
      args: ['--additional-mcp-config', JSON.stringify({ mcpServers: { mine: { ...mine, tools: ['*'] } } })],
      env: { COPILOT_CUSTOM_INSTRUCTIONS_DIRS: path.dirname(noteFile) },
    }),
  },
  keys: {
    // Two keys in one write, in the kitty encoding so that they are not read as Alt+Esc.
    interrupt: (user) => user.keys('\x1b[27u\x1b[27u'),
    runCommand: (user, command) => submit(user, `!${command}`),
    startAfresh: (user) => submit(user, '/new'),
    typeUnfinished: openCompletion,
    init: '/init',
    leaveShellMode: ESC,
    queue: '\x11',
    trust: ENTER,
  },
  screens: {
    picker: ['/model', /Search models/],
    permission: /Do you want to run this command/,
    question: /enter accept/,
  },
  wakesAfterBackground: true,
  leavesTurnRunning: true,
  topic: { question: 'How are passwords hashed?', file: 'src/login.ts' },
} satisfies Profile;
