import path from 'node:path';
import type { Adapter, ToolServer } from '../common/adapter';
import { aroundCursor } from '../signals/cursor';
import { agentFolder } from '../signals/files';
import { offers, optionalFlag, userArgs } from '../signals/flags';
import { follower } from '../signals/follow';
import { asPlainText, paste } from '../signals/prompt-text';
import { interpretCodex } from './interpreter';
import { oneShot } from './one-shot';
import { codexSource } from './source';

const PICKERS = { alone: ['--last', '--all'], withValue: ['resume', 'fork'] };

/** Braille dots drift through the input for a while after the start. */
const BLANK = /^[\s\u2800-\u28ff]*$/;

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
  // Tab queues a prompt while Codex works, and submits it otherwise.
  submitKeys: ['\t'],
  childVariables: ['CODEX_(THREAD|SESSION|TOOL_CALL)_ID', 'CODEX_(SANDBOX|MANAGED_).*', 'CODEX_(CI|VERSION)'],

  async launch(request) {
    const { help, addDirs, prompt, conversation } = request;
    const memory = offers(help, '--config') ? request.memory : undefined;
    const rollouts = path.join(agentFolder(request, 'CODEX_HOME', '.codex'), 'sessions');
    return {
      args: [
        ...(conversation ? ['resume', conversation] : []),
        // In the shared daemon, work would go on after the terminal has closed.
        ...optionalFlag(request, '--no-daemon'),
        // No flag chooses the thread's id, but the title can tell it.
        ...(offers(help, '--config') ? ['--config', "tui.terminal_title=['thread-id']"] : []),
        ...(memory ? ['--config', serverSetting(memory)] : []),
        ...addDirs.flatMap((folder) => ['--add-dir', folder]),
        ...userArgs(request, PICKERS),
        ...(prompt ? ['--', asPlainText(prompt)] : []),
      ],
      env: { ...(memory && { [TOKEN_VARIABLE]: memory.token }) },
      follow: follower((terminal, push) => codexSource(rollouts, terminal, push), interpretCodex, Boolean(prompt)),
    };
  },

  oneShot,
  showsEmptyInput(screen) {
    const { visible, before, typedAfter, row } = aroundCursor(screen);
    // If its colour query is not answered in time, Codex frames the input with rules instead of shading it.
    const below = row(1).replace(/^─+/, '');
    return visible && /^›.$/.test(before) && BLANK.test(before.slice(1) + typedAfter + below);
  },
  promptKeys: (text) => paste(asPlainText(text)),
};
