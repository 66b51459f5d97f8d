import { stat } from 'node:fs/promises';
import path from 'node:path';
import which from 'which';
import type { AgentChoice, AgentSettings } from '../../shared/settings';
import type { Agent, Diagnosis } from '../../shared/workspace';
import { expandHome } from '../base/paths';
import { Refusal } from '../base/refusal';
import type { Environment } from '../base/variables';
import type { SettingsFile } from '../settings';
import { adapters } from './adapters';
import type { Adapter } from './common/adapter';
import { probe } from './probe';
import { SHELL } from '../../shared/shell';
import { joinArgs } from './signals/flags';

/** An agent that is installed, with all that launching it takes. */
export interface Launchable extends Agent {
  path: string;
  adapter: Adapter | null;
  args: string[];
  env: Environment;
  /** The variables of `env` that the settings give to this agent alone. */
  ownVariables: string[];
}

/** Two lists of arguments as one. Where both pick a model or a permission mode, the later one holds. */
export const overridden = ({ adapter }: Launchable, earlier: string[], later: string[]) =>
  joinArgs(earlier, later, adapter?.choices.singleFlags ?? []);

/** Whether a new launch surely does nothing by itself. Any argument but a plain flag, a model or a mode may be a task. */
export function waitsForKeys({ adapter, detection }: Launchable, args: string[]): boolean {
  if (!adapter) return detection === 'manual' && args.length === 0;
  const choices = adapter.choices.singleFlags.flat();
  const isChoice = (arg: string, before = '') => choices.includes(arg.split('=')[0]!) || choices.includes(before);
  return args.every((arg, index) => /^--[\w-]+$/.test(arg) || isChoice(arg, args[index - 1]));
}

/** Where the app's sessions look for agents. */
interface AppEnvironment {
  of(caller: null): Promise<Environment>;
  programFor(command: string, env: Environment): Promise<string | null>;
  forgetLogin(): void;
}

type Definition = Omit<Launchable, 'path'> & { command: string; path: string | null };

/** The agents that Turnwise knows or the user has defined, and where they are installed. */
export class AgentCatalog {
  /** As the app's sessions would find them. Null until the first search has finished. */
  agents: Agent[] | null = null;
  readonly #answers = new Map<string, Promise<string>>();

  constructor(
    private readonly settings: SettingsFile,
    private readonly environments: AppEnvironment,
    private readonly onChange: () => void,
  ) {}

  /** Asks the login shell again, since installing an agent may have changed its PATH. */
  search(): Promise<Agent[]> {
    if (this.agents) this.environments.forgetLogin();
    return this.reread();
  }

  /** Follows a change of the settings. */
  async reread(): Promise<Agent[]> {
    this.agents = await this.list(await this.environments.of(null));
    this.onChange();
    return this.agents;
  }

  async list(env: Environment): Promise<Agent[]> {
    return (await this.#definitions(env)).map(publicPart);
  }

  async launchable(id: string, env: Environment): Promise<Launchable> {
    const [all] = await Promise.all([this.#definitions(env), this.reread()]);
    const agent = all.find((candidate) => candidate.id === id);
    if (!agent) {
      const known = all.map((candidate) => candidate.id).join(', ');
      throw new Refusal(this.settings.problem ?? `There is no agent called "${id}". Choose one of: ${known}.`);
    }
    if (agent.path) return { ...agent, path: agent.path };
    const install = agent.install ? `Install it with \`${agent.install}\`, or set` : 'Set';
    throw new Refusal(
      `${agent.name} is not installed: \`${agent.command}\` is not on your PATH. ` +
        `${install} "agents.${id}.command" in ${this.settings.file}.`,
    );
  }

  help(agent: Launchable): Promise<string> {
    return this.#askOnce(agent, { args: ['--help'] });
  }

  async models(agent: Launchable): Promise<string[]> {
    const listing = agent.adapter?.choices.listing;
    return listing ? listing.read(await this.#askOnce(agent, listing)) : [];
  }

  async permissionModes(agent: Launchable): Promise<Record<string, string[]>> {
    return agent.adapter?.choices.permissionModes(await this.help(agent)) ?? {};
  }

  /** The arguments that start an agent as the user has chosen. */
  async argsFor(agent: Launchable, { model, permissionMode }: AgentChoice): Promise<string[]> {
    if ((model ?? permissionMode) && !agent.adapter)
      throw new Refusal(`Turnwise knows no models or permission modes of ${agent.name}. Give it its own arguments.`);
    const modes = new Map(permissionMode ? Object.entries(await this.permissionModes(agent)) : []);
    const mode = permissionMode ? modes.get(permissionMode) : [];
    if (!mode)
      throw new Refusal(
        `${agent.name} has no permission mode "${permissionMode}". Choose one of: ${[...modes.keys()].join(', ')}.`,
      );
    return [...(model ? [`--model=${model}`] : []), ...mode];
  }

  /** It is asked once for each installed version. */
  async #askOnce(agent: Launchable, question: { args: string[]; input?: string }) {
    const key = `${agent.path} ${(await stat(agent.path)).ctimeMs} ${question.args.join(' ')}`;
    const answer = this.#answers.get(key) ?? probe(agent, question);
    this.#answers.set(key, answer);
    if (!(await answer)) this.#answers.delete(key);
    return answer;
  }

  async diagnose(env: Environment): Promise<Diagnosis['agents']> {
    const reports = (await this.#definitions(env)).map(async (agent) => {
      // A user's own command may take `--version` for a prompt.
      const printed =
        agent.adapter && agent.path ? await probe({ ...agent, path: agent.path }, { args: ['--version'] }) : '';
      const fallback = agent.detection === 'manual' ? 'marked by hand' : 'estimated from terminal activity';
      const version = /\d+(\.\d+)+(-[\w.]+)?/.exec(printed)?.[0] ?? null;
      return {
        ...publicPart(agent),
        version,
        signals: agent.adapter ? `${agent.adapter.signals}, else estimated` : fallback,
      };
    });
    return Promise.all(reports);
  }

  async #definitions(base: Environment): Promise<Definition[]> {
    const { values } = this.settings;
    const custom = new Map(Object.entries(values.agents));
    const ids = new Set([...adapters.map(({ id }) => id), ...custom.keys(), SHELL]);
    const definitions = await Promise.all([...ids].map((id) => define(id, custom.get(id), base, this.environments)));
    return values === this.settings.values ? definitions : this.#definitions(base);
  }
}

async function define(
  id: string,
  custom: AgentSettings | undefined,
  base: Environment,
  shell: AppEnvironment,
): Promise<Definition> {
  const adapter = adapters.find((candidate) => candidate.id === id) ?? null;
  const isShell = id === SHELL;
  const env = { ...base, ...custom?.env };
  const command = expandHome(custom?.command ?? adapter?.command ?? (isShell ? defaultShell(env) : id));
  const name = custom?.name ?? adapter?.name ?? (isShell ? 'Shell' : id);
  const found = (await findProgram(command, env)) ?? (await shell.programFor(command, env));
  return {
    id,
    name,
    shortName: custom?.name ?? adapter?.shortName ?? name,
    path: found && path.resolve(found),
    install: adapter?.install ?? null,
    detection: adapter ? 'signals' : isShell ? 'manual' : 'activity',
    adapter,
    command,
    args: custom?.args ?? [],
    env,
    ownVariables: Object.keys(custom?.env ?? {}),
  };
}

/** Bash also finds a program in a folder of PATH that starts with a tilde. */
export function findProgram(command: string, env: Environment): Promise<string | null> {
  const folders = env.PATH?.split(path.delimiter).map(expandHome).join(path.delimiter);
  return which(expandHome(command), { path: folders, nothrow: true });
}

const defaultShell = (env: Environment) => (process.platform === 'win32' ? 'powershell.exe' : env.SHELL || '/bin/sh');

function publicPart({ id, name, shortName, path, install, detection }: Agent): Agent {
  return { id, name, shortName, path, install, detection };
}
