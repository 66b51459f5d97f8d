import { randomUUID } from 'node:crypto';
import path from 'node:path';
import type { Adapter } from '../common/adapter';
import { agentFolder } from '../signals/files';
import { offers, optionalFlag, picks, userArgs } from '../signals/flags';
import { follower } from '../signals/follow';
import { asPlainText, paste } from '../signals/prompt-text';
import { choices } from './choices';
import { conversations, fork } from './conversations';
import { readDraft, showsEmptyInput } from './input';
import { interpretCopilot } from './interpreter';
import { toolServerOptions } from './tool-server';
import { oneShot } from './one-shot';
import { copilotSource } from './source';

const PICKERS = { alone: ['--continue'], withValue: ['-r', '--resume', '--session-id', '--connect'] };

export const copilot: Adapter = {
  id: 'copilot',
  name: 'Copilot CLI',
  shortName: 'Copilot',
  command: 'copilot',
  install: 'npm install -g @github/copilot',
  signals: 'terminal progress reports and its event log',
  childVariables: ['COPILOT_(CLI|AGENT_SESSION_ID|LOADER_PID|CLI_BINARY_VERSION|CLI_RESOLVED_DIST_DIR)'],
  localFiles: ['.mcp.json', '.github/copilot-instructions.md', '.github/instructions', '.github/agents'],

  async launch(request) {
    const { args, help, scratch, addDirs, prompt, conversation } = request;
    const namable = offers(help, '--session-id');
    const id = conversation ?? (namable && !picks(args, PICKERS) ? randomUUID() : undefined);
    const folders = {
      sessions: path.join(agentFolder(request, 'COPILOT_HOME', '.copilot'), 'session-state'),
      logs: scratch,
    };
    const toolServer = await toolServerOptions(request);
    return {
      args: [
        ...userArgs(request, PICKERS),
        ...toolServer.args,
        ...(id ? [`${namable ? '--session-id' : '--resume'}=${id}`] : []),
        // Copilot's log names each conversation that it opens. A private folder tells that log from those of other
        // instances.
        ...optionalFlag(request, '--log-dir', scratch),
        ...optionalFlag(request, '--log-level', 'info'),
        ...addDirs.flatMap((folder) => ['--add-dir', folder]),
        ...(prompt ? [`--interactive=${asPlainText(prompt, '!')}`] : []),
      ],
      // Copilot reports progress only to terminals that it knows to show it.
      env: { ConEmuANSI: 'ON', ...toolServer.env },
      submitKeys: () => ['enter', 'ctrl+q'],
      follow: follower(
        (terminal, push) => copilotSource(folders, id, terminal, push),
        interpretCopilot,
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
  completes: /^[@/#]/,
  promptKeys: (text) => paste(asPlainText(text, '!')),
};
