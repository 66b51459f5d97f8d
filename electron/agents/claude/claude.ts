import { randomUUID } from 'node:crypto';
import type { Adapter, LaunchRequest } from '../common/adapter';
import { writeMcpConfig } from '../common/tool-server';
import { agentFolder } from '../signals/files';
import { offers, picks, userArgs } from '../signals/flags';
import { follower } from '../signals/follow';
import { asPlainText, paste } from '../signals/prompt-text';
import { choices } from './choices';
import { conversations, fork } from './conversations';
import { readDraft, showsEmptyInput } from './input';
import { interpretClaude } from './interpreter';
import { submitKeys } from './keys';
import { oneShot } from './one-shot';
import { claudeSource } from './source';

const PICKERS = {
  alone: ['-c', '--continue', '--fork-session'],
  withValue: ['-r', '--resume', '--session-id', '--from-pr', '--teleport'],
};

/** A longer paste, or one of four lines, reaches the model marked as text that may not be the user's own. */
const SHORT_PASTE = /[^\n]{1,350}\n?|\n/gu;

/** Claude Code strips these and then waits for a second Enter. Joiners, which emoji and some scripts need, it keeps. */
const INVISIBLE = /(?![\u200c\u200d])\p{Cf}/gu;

const plain = (text: string) => asPlainText(text.replace(INVISIBLE, ''), '/');

/** Both flags add to the user's own uses of them. */
async function toolServerArgs({ toolServer, help, scratch }: LaunchRequest) {
  if (!toolServer || !offers(help, '--mcp-config')) return [];
  // Otherwise the model would have to search for the tools before it could ask.
  const config = await writeMcpConfig(scratch, toolServer, { alwaysLoad: true });
  const tools = toolServer.tools.map((tool) => `mcp__${toolServer.name}__${tool}`);
  return ['--mcp-config', config, ...(offers(help, '--allowedTools') ? ['--allowedTools', ...tools] : [])];
}

export const claude: Adapter = {
  id: 'claude',
  name: 'Claude Code',
  shortName: 'Claude',
  command: 'claude',
  install: 'npm install -g @anthropic-ai/claude-code',
  signals: 'terminal status reports and its transcript',
  childVariables: [
    'CLAUDECODE',
    'CLAUDE_(PID|EFFORT)',
    'CLAUDE_CODE_(CHILD|SESSION|MESSAGING|STARTER|PERSONS)_.*',
    'CLAUDE_CODE_(ENTRYPOINT|EXECPATH)',
  ],
  localFiles: [
    'CLAUDE.md',
    'CLAUDE.local.md',
    '.mcp.json',
    ...['CLAUDE.md', 'settings.json', 'settings.local.json', 'agents', 'commands', 'hooks', 'rules', 'skills'].map(
      (name) => `.claude/${name}`,
    ),
  ],

  async launch(request) {
    const { args, help, addDirs, prompt, conversation } = request;
    const names = !conversation && offers(help, '--session-id') && !picks(args, PICKERS);
    const id = names ? randomUUID() : conversation;
    const config = agentFolder(request, 'CLAUDE_CONFIG_DIR', '.claude');
    return {
      args: [
        ...userArgs(request, PICKERS),
        ...(await toolServerArgs(request)),
        ...(id ? [conversation ? '--resume' : '--session-id', id] : []),
        ...addDirs.flatMap((folder) => ['--add-dir', folder]),
        ...(prompt ? ['--', plain(prompt)] : []),
      ],
      // Otherwise the left arrow moves the conversation out of this terminal, into a daemon.
      env: { CLAUDE_CODE_DISABLE_AGENT_VIEW: '1' },
      submitKeys: () => submitKeys(config),
      follow: follower((terminal, push) => claudeSource(config, id, terminal, push), interpretClaude, Boolean(prompt)),
    };
  },

  choices,
  pickers: PICKERS,
  oneShot,
  fork,
  conversations,
  showsEmptyInput,
  readDraft,
  completes: /^([@/]|[#:][a-z])/,
  promptKeys: (text) => (plain(text).match(SHORT_PASTE) ?? []).map(paste).join(''),
};
