import { contains } from '../base/paths';
import { Refusal } from '../base/refusal';
import { startProgram, type Program } from '../process';
import type { Launchable } from './catalog';
import type { Adapter, ForkRequest, HeadlessRequest, ListedConversation } from './common/adapter';

const TIME_LIMIT_MS = 120_000;

type RunOptions = { cwd: string; signal?: AbortSignal };

async function headless<T>(
  agent: Launchable,
  { cwd, signal: given }: RunOptions,
  ask: (adapter: Adapter, request: HeadlessRequest) => Promise<T>,
) {
  if (!agent.adapter) throw new Refusal(`Turnwise cannot read the conversations of ${agent.name}.`);
  const [over, programs] = [new AbortController(), [] as Program[]];
  const signal = AbortSignal.any([over.signal, AbortSignal.timeout(TIME_LIMIT_MS), ...(given ? [given] : [])]);
  const start: HeadlessRequest['start'] = (args, env) => {
    // OpenCode believes `PWD` over its real folder.
    programs.push(
      startProgram(agent.path, args, { cwd, env: { ...agent.env, ...env, PWD: cwd }, name: agent.name, signal }),
    );
    return programs.at(-1)!;
  };
  try {
    return await ask(agent.adapter, { cwd, env: agent.env, signal, start });
  } finally {
    over.abort();
    await Promise.all(programs.map(({ ended }) => ended));
  }
}

/** Has an agent copy a conversation of its own, and returns the copy's id. */
export const copyConversation = (
  agent: Launchable,
  copy: RunOptions & Omit<ForkRequest, keyof HeadlessRequest>,
): Promise<string> => headless(agent, copy, (adapter, request) => adapter.fork({ ...copy, ...request }));

/** An agent's conversations that began in or below `folders`, the newest first. */
export async function listConversations(
  agent: Launchable,
  options: RunOptions,
  folders: string[],
): Promise<ListedConversation[]> {
  const all = await headless(agent, options, (adapter, request) => adapter.conversations(request, folders));
  return all
    .filter(({ folder }) => folders.some((one) => contains(one, folder)))
    .sort((a, b) => b.updatedAt - a.updatedAt);
}
