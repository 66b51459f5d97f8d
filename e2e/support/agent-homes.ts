import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export const AGENT_IDS = ['claude', 'codex', 'copilot', 'opencode'] as const;
export type AgentId = (typeof AGENT_IDS)[number];

export const AGENT_CLIS = path.join(import.meta.dirname, '../agent-clis');

/** The one command for which every agent is set up to ask permission. */
export const GUARDED_COMMAND = 'touch';

const KEY = 'sk-ant-dummy-key-for-the-scripted-model';

interface Setup {
  /** By path from the home folder. */
  files: Record<string, string | object>;
  env: Record<string, string>;
}

const SETUPS: Record<AgentId, (url: string, trusted: string[]) => Setup> = {
  claude: (url, trusted) => ({
    files: {
      '.claude.json': {
        hasCompletedOnboarding: true,
        hasSeenAutoDefaultNudge: true,
        hasSeenAutoDefaultNotice: true,
        customApiKeyResponses: { approved: [KEY.slice(-20)], rejected: [] },
        projects: Object.fromEntries(trusted.map((folder) => [folder, { hasTrustDialogAccepted: true }])),
      },
      '.claude/settings.json': {
        permissions: { defaultMode: 'acceptEdits', allow: ['Bash'], ask: [`Bash(${GUARDED_COMMAND} *)`] },
      },
    },
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
  }),
  codex: (url, trusted) => ({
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
    env: { SCRIPTED_API_KEY: KEY },
  }),
  copilot: (url, trusted) => ({
    files: { '.copilot/config.json': { trustedFolders: trusted } },
    env: {
      COPILOT_OFFLINE: 'true',
      COPILOT_PROVIDER_BASE_URL: url,
      COPILOT_PROVIDER_API_KEY: KEY,
      COPILOT_MODEL: 'scripted-1',
      COPILOT_ALLOW_ALL: 'true',
    },
  }),
  opencode: (url) => ({
    files: {
      '.config/opencode/opencode.json': {
        $schema: 'https://opencode.ai/config.json',
        model: 'scripted/scripted-1',
        enabled_providers: ['scripted'],
        permission: { bash: { '*': 'allow', [`${GUARDED_COMMAND} *`]: 'ask' } },
        provider: {
          scripted: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: url, apiKey: KEY },
            models: { 'scripted-1': { limit: { context: 128_000, output: 4096 } } },
          },
        },
      },
    },
    env: { OPENCODE_DISABLE_AUTOUPDATE: '1', OPENCODE_DISABLE_MODELS_FETCH: '1', OPENCODE_DISABLE_LSP_DOWNLOAD: '1' },
  }),
};

/**
 * Fills `home` so that each pinned CLI starts at its prompt and talks to the scripted model at `modelUrl`.
 * `trusted` lists repositories; their worktrees are trusted with them. Returns the whole environment to run in.
 */
export function setUpAgentHome(home: string, modelUrl: string, trusted: string[]): Record<string, string> {
  if (Object.values(os.networkInterfaces()).some((addresses) => addresses?.some(({ internal }) => !internal))) {
    throw new Error('The real agents run only without a network. Start the tests through e2e/support/isolated.ts.');
  }
  const folders = trusted.map((folder) => realpathSync(folder));
  const setups = AGENT_IDS.map((id) => SETUPS[id](`${modelUrl}/${id}`, folders));
  for (const [name, text] of setups.flatMap(({ files }) => Object.entries(files))) {
    const file = path.join(home, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, `${typeof text === 'string' ? text : JSON.stringify(text, null, 2)}\n`);
  }
  const PATH = [path.join(AGENT_CLIS, 'node_modules/.bin'), path.dirname(process.execPath), '/usr/bin', '/bin'];
  // A login shell resets PATH, and must not find an agent that the machine has installed.
  writeFileSync(path.join(home, '.profile'), `export PATH='${PATH.join(':')}'\n`);
  return {
    HOME: home,
    PATH: PATH.join(':'),
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
    ...Object.fromEntries(setups.flatMap(({ env }) => Object.entries(env))),
  };
}
