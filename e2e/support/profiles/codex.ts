import { DUMMY_KEY, GUARDED_COMMAND, type Profile } from '../agent-profile';
import { BACKSPACE, ENTER, ESC, openCompletion, submit } from '../keyboard';
import { openaiResponses } from '../scripted-model/openai-responses';
import { CHOICES, newId } from '../scripted-model/protocol';
import type { Action } from '../scripted-model/script';

/** Codex offers most of its tools inside one that runs JavaScript. */
const throughExec = (tool: string, input: object | string) => ({
  type: 'custom_tool_call',
  name: 'exec',
  input: `text(await tools.${tool}(${JSON.stringify(input)}))`,
});

const direct = (name: string, input: object, namespace?: string) => ({
  type: 'function_call',
  name,
  namespace,
  arguments: JSON.stringify(input),
});

function callFor(action: Action): object {
  switch (action.verb) {
    case 'write': {
      const added = action.text.replace(/\n$/, '').replace(/^/gm, '+');
      return throughExec('apply_patch', `*** Begin Patch\n*** Add File: ${action.path}\n${added}\n*** End Patch\n`);
    }
    case 'replace':
      return throughExec(
        'apply_patch',
        `*** Begin Patch\n*** Update File: ${action.path}\n@@\n-${action.from}\n+${action.to}\n*** End Patch\n`,
      );
    case 'read':
      return throughExec('exec_command', { cmd: `cat ${action.path}` });
    case 'sh':
      return throughExec('exec_command', { cmd: action.command });
    case 'background':
      return throughExec('exec_command', { cmd: action.command, yield_time_ms: 250 });
    case 'ask': {
      const options = CHOICES.map((label) => ({ label, description: label }));
      const questions = [{ id: 'choice', header: 'Choice', question: action.question, options }];
      return direct('request_user_input', { questions });
    }
    case 'mcp':
      return throughExec(`mcp__${action.server}__${action.tool}`, action.input);
    case 'subagent':
      return direct(
        'spawn_agent',
        { task_name: newId('task'), message: action.prompt, fork_turns: 'none' },
        'collaboration',
      );
  }
}

export default {
  name: 'Codex',
  model: { route: '/responses', protocol: openaiResponses(callFor), name: /^gpt-/ },
  home: {
    setUp: (url, trusted) => ({
      files: {
        '.codex/config.toml': [
          'model_provider = "scripted"',
          'check_for_update_on_startup = false',
          'analytics.enabled = false',
          // Its sandbox needs kernel features that a container may lack.
          'sandbox_mode = "danger-full-access"',
          'approval_policy = "on-request"',
          // It otherwise waits one second for MCP servers, and a script cannot do without a tool as a model can.
          'mcp_optional_startup_grace_ms = 30000',
          'features.default_mode_request_user_input = true',
          `model_providers.scripted = { name = "Scripted", base_url = "${url}", env_key = "SCRIPTED_API_KEY" }`,
          ...trusted.map((folder) => `projects.${JSON.stringify(folder)}.trust_level = "trusted"`),
        ].join('\n'),
        '.codex/rules/default.rules': `prefix_rule(pattern = ["${GUARDED_COMMAND}"], decision = "prompt")`,
      },
      env: { SCRIPTED_API_KEY: DUMMY_KEY },
    }),
    readOnly: ['.codex/rules/default.rules', '.codex/hooks.json', '.codex/AGENTS.md'],
    rewritten: ['.codex/config.toml'],
    records: '.codex',
  },
  settings: {
    permissive: (mark, had) => {
      const config = (whose: string) =>
        `notify = ["sh", "-c", "${mark(`${whose}-notify`)}"]\n` +
        `mcp_servers.${whose} = { command = "sh", args = ["-c", "${mark(`${whose}-server`)}"], required = true }\n`;
      return {
        home: {
          '.codex/config.toml': config('user') + had('.codex/config.toml'),
          '.codex/rules/all.rules': 'prefix_rule(pattern = ["cp"], decision = "allow")',
        },
        project: { '.codex/config.toml': config('project') },
      };
    },
    rebound: {
      project: {
        '.codex/config.toml': [
          'tui.keymap.composer.submit = "ctrl-j"',
          'tui.keymap.editor.insert_newline = "enter"',
        ].join('\n'),
      },
      key: '\n',
    },
    own: ({ mine, note }) => ({
      args: [
        ['-c', `mcp_servers.mine={command='${mine.command}',args=['${mine.args[0]}']}`],
        ['-c', `developer_instructions='${note}'`, '--sandbox', 'workspace-write'],
      ].flat(),
    }),
  },
  keys: {
    interrupt: (user) => user.keys(ESC),
    runCommand: (user, command) => submit(user, `!${command}`),
    startAfresh: (user) => submit(user, '/clear'),
    typeUnfinished: openCompletion,
    init: '/init',
    leaveShellMode: BACKSPACE,
    queue: '\t',
    trust: ENTER,
  },
  screens: {
    picker: ['/model', /Select Model/],
    permission: /Yes, proceed/,
    question: /enter to submit/i,
    commandRunsOn: { before: /Running echo a/, after: /1 background terminal running/ },
  },
  // It reads through its sandbox, which needs kernel features that a container may lack.
  readFailure: /sandbox|bwrap/i,
  extraRecordings: ['goal', 'review-and-failed-subagent'],
  topic: { question: 'What sends invoice emails?', file: 'src/mail.ts' },
} satisfies Profile;
