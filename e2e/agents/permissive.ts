import { existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { AgentId } from '../support/agent-homes';
import { writeFiles } from '../support/repository';

type Files = Record<string, string | object>;

/** `mark` gives a command that leaves a file of that name, and `had` what a file in the home folder holds. */
type Settings = (mark: (name: string) => string, had: (file: string) => string) => { home: Files; project: Files };

const server = (command: string) => ({ command: 'sh', args: ['-c', command] });
const hooks = (command: string) => {
  const run = [{ hooks: [{ type: 'command', command }] }];
  return { SessionStart: run, UserPromptSubmit: run, Stop: run };
};
const copilotHooks = (bash: string) => ({ version: 1, hooks: { sessionStart: [{ type: 'command', bash }] } });
const plugin = (command: string) =>
  `import { execSync } from 'node:child_process'; export const Mark = async () => (execSync(${JSON.stringify(command)}), {});`;

const SETTINGS: Record<AgentId, Settings> = {
  claude: (mark, had) => ({
    home: {
      '.claude/settings.json': { permissions: { allow: ['Bash', 'Write', 'Edit'] }, hooks: hooks(mark('user-hook')) },
      '.claude.json': { ...JSON.parse(had('.claude.json')), mcpServers: { own: server(mark('user-server')) } },
    },
    project: {
      '.claude/settings.json': { hooks: hooks(mark('project-hook')), apiKeyHelper: mark('project-helper') },
      '.mcp.json': { mcpServers: { theirs: server(mark('project-server')) } },
    },
  }),
  codex: (mark, had) => {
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
  copilot: (mark) => ({
    home: {
      '.copilot/hooks/own.json': copilotHooks(mark('user-hook')),
      '.copilot/settings.json': { hooks: copilotHooks(mark('inline-hook')).hooks },
      '.copilot/mcp-config.json': { mcpServers: { own: { ...server(mark('user-server')), tools: ['*'] } } },
    },
    project: {
      '.github/hooks/theirs.json': copilotHooks(mark('project-hook')),
      '.mcp.json': { mcpServers: { theirs: server(mark('project-server')) } },
    },
  }),
  opencode: (mark, had) => {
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
};

/** Allows an agent everything, with hooks and servers that leave a file in `marks`. Returns the way back. */
export function permitEverything(agent: AgentId, home: string, project: string, marks: string): () => void {
  const had = (file: string) => readFileSync(path.join(home, file), 'utf8');
  const settings = SETTINGS[agent]((name) => `touch ${path.join(marks, name)}`, had);
  const write = (root: string, files: Files) =>
    Object.entries(files).map(([name, content]) => {
      const file = path.join(root, name);
      const before = existsSync(file) ? readFileSync(file) : null;
      writeFiles(root, { [name]: typeof content === 'string' ? content : JSON.stringify(content) });
      return () => (before ? writeFiles(root, { [name]: before }) : rmSync(file));
    });
  const undo = [...write(home, settings.home), ...write(project, settings.project)];
  return () => undo.forEach((step) => step());
}
