import type { AgentEdit, AgentEntry } from '../../shared/agent-settings';
import type { Settings } from '../../shared/settings';
import { editsBetween, type Edit } from '../base/jsonc-edits';
import { Refusal } from '../base/refusal';
import { adapters } from './adapters';
import { SHELL } from '../../shared/shell';

const BUILT_IN = new Map([
  ...adapters.map(({ id, name, command }) => [id, { name, command }] as const),
  [SHELL, { name: 'Shell', command: '' }],
]);

export function agentEntries({ agents }: Settings): AgentEntry[] {
  return [...new Set([...BUILT_IN.keys(), ...Object.keys(agents)])].map((id) => {
    const { name = '', command = '', args = [], env = {} } = agents[id] ?? {};
    return { id, builtIn: BUILT_IN.get(id) ?? null, name, command, args, variables: Object.keys(env) };
  });
}

export function editsOfAgents(settings: Settings, edits: AgentEdit[]): Edit[] {
  const entries = new Map(agentEntries(settings).map((entry) => [entry.id, entry]));
  return edits.flatMap(({ id, action, name, command, args, env }) => {
    const at = (...path: string[]) => ['agents', id, ...path];
    const old = entries.get(id);
    if (action === 'remove') return [{ path: at(), value: undefined }];
    if (action === 'add' && old) throw new Refusal(`There is already an agent with the id "${id}".`);
    if (action === 'add' && !command) throw new Refusal(`${name || 'A new agent'} needs a program to start.`);
    if (action === 'change' && !old) throw new Refusal(`The agent "${id}" is no longer in the settings.`);
    const twice = env.find((one, index) => env.findIndex((other) => other.name === one.name) !== index);
    if (twice) throw new Refusal(`${twice.name} is given twice.`);
    return [
      ...(name === undefined ? [] : [{ path: at('name'), value: name || undefined }]),
      ...(command === undefined ? [] : [{ path: at('command'), value: command || undefined }]),
      ...(args ? editsBetween(at('args'), old?.args ?? [], args) : []),
      ...env.map((variable) => ({ path: at('env', variable.name), value: variable.value ?? undefined })),
    ];
  });
}
