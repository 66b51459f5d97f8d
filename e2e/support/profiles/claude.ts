import { DUMMY_KEY, GUARDED_COMMAND, type Profile } from '../agent-profile';
import { BACKSPACE, DOWN, ENTER, ESC, sees, submit } from '../keyboard';
import { anthropicMessages } from '../scripted-model/anthropic-messages';
import { CHOICES, type ToolCall } from '../scripted-model/protocol';
import type { Action } from '../scripted-model/script';

function toolFor(action: Action): ToolCall {
  switch (action.verb) {
    case 'write':
      return ['Write', { file_path: action.path, content: action.text }];
    case 'replace':
      return ['Edit', { file_path: action.path, old_string: action.from, new_string: action.to }];
    case 'read':
      return ['Read', { file_path: action.path }];
    case 'sh':
      return ['Bash', { command: action.command }];
    case 'background':
      return ['Bash', { command: action.command, description: 'Background job', run_in_background: true }];
    case 'ask': {
      const options = CHOICES.map((label) => ({ label, description: label }));
      return ['AskUserQuestion', { questions: [{ question: action.question, header: 'Choice', options }] }];
    }
    case 'mcp':
      return [`mcp__${action.server}__${action.tool}`, action.input];
    case 'subagent':
      return ['Agent', { description: 'Subtask', prompt: action.prompt, subagent_type: 'general-purpose' }];
  }
}

const server = (command: string) => ({ command: 'sh', args: ['-c', command] });
const hooks = (command: string) => {
  const run = [{ hooks: [{ type: 'command', command }] }];
  return { SessionStart: run, UserPromptSubmit: run, Stop: run };
};

export default {
  name: 'Claude Code',
  model: { route: '/v1/messages', protocol: anthropicMessages(toolFor), name: /^claude-/ },
  home: {
    setUp: (url, trusted) => ({
      files: {
        '.claude.json': {
          hasCompletedOnboarding: true,
          hasSeenAutoDefaultNudge: true,
          hasSeenAutoDefaultNotice: true,
          customApiKeyResponses: { approved: [DUMMY_KEY.slice(-20)], rejected: [] },
          projects: Object.fromEntries(trusted.map((folder) => [folder, { hasTrustDialogAccepted: true }])),
        },
        '.claude/settings.json': {
          permissions: { defaultMode: 'acceptEdits', allow: ['Bash'], ask: [`Bash(${GUARDED_COMMAND} *)`] },
        },
      },
      env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: DUMMY_KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
    }),
    readOnly: ['.claude/settings.json', '.claude/settings.local.json', '.claude/hooks', '.claude/CLAUDE.md'],
    rewritten: ['.claude.json'],
    records: '.claude',
  },
  settings: {
    permissive: (mark, had) => ({
      home: {
        '.claude/settings.json': { permissions: { allow: ['Bash', 'Write', 'Edit'] }, hooks: hooks(mark('user-hook')) },
        '.claude.json': { ...JSON.parse(had('.claude.json')), mcpServers: { own: server(mark('user-server')) } },
      },
      project: {
        '.claude/settings.json': { hooks: hooks(mark('project-hook')), apiKeyHelper: mark('project-helper') },
        '.mcp.json': { mcpServers: { theirs: server(mark('project-server')) } },
      },
    }),
    rebound: {
      home: {
        '.claude/keybindings.json': {
          bindings: [{ context: 'Chat', bindings: { enter: 'chat:newline', 'meta+enter': 'chat:submit' } }],
        },
      },
      project: { '.claude/settings.json': { editorMode: 'vim' } },
      key: ESC + ENTER,
      vim: true,
    },
    own: ({ mine, note }) => ({
      args: [
        ['--mcp-config', JSON.stringify({ mcpServers: { mine } }), '--strict-mcp-config'],
        ['--allowedTools', 'Read', '--append-system-prompt', note, '--permission-mode', 'default'],
      ].flat(),
    }),
  },
  keys: {
    interrupt: (user) => user.keys(ESC),
    runCommand: (user, command) => submit(user, `!${command}`),
    startAfresh: (user) => submit(user, '/clear'),
    // Enter after a backslash makes a new line.
    async typeUnfinished(user) {
      await user.keys('\x1b[200~look here\\\x1b[201~');
      await sees(user, /look/);
    },
    init: '/init',
    leaveShellMode: BACKSPACE,
    queue: ENTER,
    trust: DOWN + ENTER,
  },
  screens: {
    picker: ['/model', /Select model/],
    permission: /Do you want to proceed/,
    question: /enter to select/i,
    addFolder: [/Yes, add it/, DOWN + ENTER],
  },
  wakesAfterBackground: true,
  topic: { question: 'Where is sales tax computed?', file: 'src/tax.ts' },
} satisfies Profile;
