import type { AgentEdit, AgentEntry } from '../../../shared/agent-settings';

export interface Variable {
  name: string;
  /** Empty for a saved variable means that it keeps its value, which the page never sees. */
  value: string;
  saved: boolean;
}

export interface AgentForm {
  /** Names the form while a new agent has no id yet. */
  key: string;
  /** Null for a new agent. */
  saved: AgentEntry | null;
  name: string;
  command: string;
  args: string[];
  variables: Variable[];
}

export function formOf(saved: AgentEntry): AgentForm {
  const variables = saved.variables.map((name) => ({ name, value: '', saved: true }));
  return { key: saved.id, saved, name: saved.name, command: saved.command, args: saved.args, variables };
}

export const newForm = (): AgentForm => ({
  key: String(Math.random()),
  saved: null,
  name: '',
  command: '',
  args: [],
  variables: [],
});

export const titleOf = ({ name, saved }: AgentForm) => name.trim() || saved?.builtIn?.name || saved?.id || 'New agent';

/** The edits hold only what the user has changed, so that an edit of the file made meanwhile stays. */
export function editsOf(entries: AgentEntry[], forms: AgentForm[]): AgentEdit[] {
  const taken = new Set(entries.map(({ id }) => id));
  const removed = entries.filter(({ id }) => !forms.some(({ saved }) => saved?.id === id));
  const edits = forms.flatMap(({ saved, name, command, args, variables }): AgentEdit | [] => {
    const set = variables.flatMap((one) =>
      one.value || (!one.saved && one.name) ? { name: one.name.trim(), value: one.value } : [],
    );
    const dropped = (saved?.variables ?? []).filter((old) => !variables.some((one) => one.name.trim() === old));
    const env = [...set, ...dropped.map((old) => ({ name: old, value: null }))];
    if (!saved) return { id: freshId(name || command, taken), action: 'add', name, command, args, env };
    const changed = {
      ...(name !== saved.name && { name }),
      ...(command !== saved.command && { command }),
      ...(args !== saved.args && { args }),
    };
    return env.length + Object.keys(changed).length > 0 ? { id: saved.id, action: 'change', ...changed, env } : [];
  });
  return [...removed.map(({ id }): AgentEdit => ({ id, action: 'remove', env: [] })), ...edits];
}

function freshId(name: string, taken: Set<string>): string {
  const stem =
    name
      .toLowerCase()
      .split(/[\\/]/)
      .at(-1)!
      .match(/[a-z\d]+/g)
      ?.join('-') ?? 'agent';
  let id = stem;
  for (let n = 2; taken.has(id); n++) id = `${stem}-${n}`;
  taken.add(id);
  return id;
}
