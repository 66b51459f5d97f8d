import type { Adapter } from '../common/adapter';
import { offers, optionalFlag, userArgs } from '../signals/flags';
import { follower } from '../signals/follow';
import { asPlainText, paste } from '../signals/prompt-text';
import { choices } from './choices';
import { allowFolders, withServer } from './config';
import { conversations, fork } from './conversations';
import { readDraft, showsEmptyInput } from './input';
import { interpretOpenCode } from './interpreter';
import { submitKeys } from './keys';
import { oneShot } from './one-shot';
import { planServer } from './server';
import { openCodeSource } from './source';

const PICKERS = { alone: ['-c', '--continue', '--fork'], withValue: ['-s', '--session'] };

export const opencode: Adapter = {
  id: 'opencode',
  name: 'OpenCode',
  shortName: 'OpenCode',
  command: 'opencode',
  install: 'npm install -g opencode-ai',
  signals: 'the event stream of its own server',
  childVariables: ['OPENCODE(_PID)?', 'AGENT'],
  // OpenCode runs git for snapshots of its own just as a turn ends. That changes no file of the folder.
  isOwnProgram: ([program = '', ...args]) =>
    /(^|\/)git$/.test(program) && args.some((one) => /^(--git-dir|--no-optional-locks|rev-parse)$/.test(one)),
  localFiles: [
    'opencode.json',
    'opencode.jsonc',
    ...['agent', 'agents', 'command', 'commands'].map((name) => `.opencode/${name}`),
  ],

  // OpenCode's event stream does not tell what was missed, and the first connection to it can take seconds.
  outrunsSignals: (help) => offers(help, '--port'),

  async launch(request) {
    const { args, env, help, addDirs, prompt, conversation, toolServer } = request;
    const server = offers(help, '--port') ? await planServer(args, env) : undefined;
    let config = env.OPENCODE_CONFIG_CONTENT;
    if (addDirs.length > 0) config = allowFolders(addDirs, config);
    if (toolServer) config = withServer(toolServer, config);
    // OpenCode reads its keys only as it starts.
    const keys = submitKeys(request);
    return {
      args: [
        ...userArgs(request, PICKERS),
        ...(server ? optionalFlag(request, '--port', String(server.port)) : []),
        // The user's settings could otherwise open the port to the network.
        ...(server ? optionalFlag(request, '--hostname', '127.0.0.1') : []),
        ...(conversation ? ['--session', conversation] : []),
        ...(prompt ? [`--prompt=${asPlainText(prompt)}`] : []),
      ],
      env: {
        ...(server && { OPENCODE_SERVER_PASSWORD: server.password }),
        ...(config && { OPENCODE_CONFIG_CONTENT: config }),
      },
      submitKeys: () => keys,
      follow: follower((terminal, push) => openCodeSource(server, terminal, push), interpretOpenCode, Boolean(prompt)),
    };
  },

  choices,
  pickers: PICKERS,
  oneShot,
  fork,
  conversations,
  showsEmptyInput,
  readDraft,
  completes: /^[@/]/,
  promptKeys: (text) => paste(asPlainText(text)),
};
