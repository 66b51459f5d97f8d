import path from 'node:path';
import type { Adapter, ToolServer } from '../common/adapter';
import { agentFolder } from '../signals/files';
import { offers, optionalFlag, userArgs } from '../signals/flags';
import { follower } from '../signals/follow';
import { asPlainText } from '../signals/prompt-text';
import { choices } from './choices';
import { conversations, fork } from './conversations';
import { readDraft, showsEmptyInput } from './input';
import { interpretCodex } from './interpreter';
import { submitKeys } from './keys';
import { oneShot } from './one-shot';
import { afterPaste, promptKeys } from './paste';
import { codexSource, type CodexSource } from './source';

const PICKERS = { alone: ['--last', '--all'], withValue: ['resume', 'fork'] };

const TOKEN_VARIABLE = 'TURNWISE_MEMORY_TOKEN';

function serverSetting({ name, url }: ToolServer) {
  const fields = [
    `url='${url}'`,
    `bearer_token_env_var='${TOKEN_VARIABLE}'`,
    "default_tools_approval_mode='approve'",
    // Otherwise the model would have to search for the tools before it could ask.
    "omit_tools_from=['deferred']",
  ];
  return `mcp_servers.${name}={${fields.join(',')}}`;
}

export const codex: Adapter = {
  id: 'codex',
  name: 'Codex',
  shortName: 'Codex',
  command: 'codex',
  install: 'npm install -g @openai/codex',
  signals: 'terminal status reports and its rollout file',
  childVariables: ['CODEX_(THREAD|SESSION|TOOL_CALL)_ID', 'CODEX_(SANDBOX|MANAGED_).*', 'CODEX_(CI|VERSION)'],
  localFiles: ['AGENTS.override.md', '.codex/config.toml', '.codex/rules', '.agents/skills'],

  async launch(request) {
    const { help, addDirs, prompt, conversation } = request;
    const toolServer = offers(help, '--config') ? request.toolServer : undefined;
    const home = agentFolder(request, 'CODEX_HOME', '.codex');
    const rollouts = path.join(home, 'sessions');
    let source: CodexSource | undefined;
    return {
      args: [
        ...(conversation ? ['resume', conversation] : []),
        // It would otherwise ask whether to go back to the folder in which the conversation began.
        ...(conversation ? optionalFlag(request, '--cd', request.cwd) : []),
        // In the shared daemon, work would go on after the terminal has closed.
        ...optionalFlag(request, '--no-daemon'),
        // No flag chooses the thread's id, but the title can tell it.
        ...(offers(help, '--config') ? ['--config', "tui.terminal_title=['thread-id']"] : []),
        ...(toolServer ? ['--config', serverSetting(toolServer)] : []),
        ...addDirs.flatMap((folder) => ['--add-dir', folder]),
        ...userArgs(request, PICKERS),
        ...(prompt ? ['--', asPlainText(prompt)] : []),
      ],
      env: { ...(toolServer && { [TOKEN_VARIABLE]: toolServer.token }) },
      submitKeys: () => submitKeys(home, request),
      commands: { baselineFollows: () => source?.baselineFollows() },
      follow: follower(
        (terminal, push) => (source = codexSource(rollouts, terminal, push)),
        interpretCodex,
        Boolean(prompt),
      ),
    };
  },

  choices,
  pickers: PICKERS,
  oneShot,
  fork,
  conversations,
  showsEmptyInput,
  readDraft,
  completes: /^[@/$]/,
  promptKeys,
  afterPaste,
};
