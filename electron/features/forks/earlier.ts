// Conversations that began in a plain terminal.
import type { Caller } from '../../../shared/environment';
import type { EarlierConversation } from '../../../shared/forks';
import { shortened } from '../../../shared/words';
import { copyConversation, listConversations } from '../../agents';
import { contains } from '../../base/paths';
import { messageOf, Refusal } from '../../base/refusal';
import { listWorktrees, UserGit } from '../../git';
import { workingFolder, type Core, type Planning } from '../../sessions';

export async function listEarlier(
  { context, projects }: Core,
  { projectId, agent: agentId }: { projectId: string; agent: string },
  caller: Caller | null,
  signal?: AbortSignal,
): Promise<EarlierConversation[]> {
  const { root } = projects.get(projectId);
  const env = await context.environments.of(caller, [root]);
  const agent = await context.agents.launchable(agentId, env);
  const own = context.database.sessions.select({ projectId }, ['cwd', 'ownWorktree', 'conversation']);
  const checkouts = (await listWorktrees(UserGit.in(root, env))).map(({ folder }) => folder);
  const isOwn = ({ id, folder }: { id: string; folder: string }) =>
    own.some(({ cwd, ownWorktree, conversation }) => conversation === id || (ownWorktree && contains(cwd, folder)));
  const found = await listConversations(agent, { cwd: root, signal }, checkouts);
  return found
    .filter((one) => !isOwn(one))
    .map((one) => ({ ...one, title: shortened(one.title.trim(), 300), agent: agent.id }));
}

/** The session gets a copy, since the original may still be open in its terminal. */
export function planContinuing({ request: { conversation: original }, preparations }: Planning): void {
  if (!original) return;
  preparations.push(async (session) => {
    const agent = await session.launchable();
    const copy = { conversation: original, cwd: workingFolder(session.row), name: session.row.name };
    const conversation = await session.setup
      .cancellable((signal) => copyConversation(agent, { ...copy, signal }))
      .catch((error) =>
        Promise.reject(new Refusal(`${agent.name} could not continue that conversation. ${messageOf(error)}`)),
      );
    session.beginWith({ conversation });
  });
}
