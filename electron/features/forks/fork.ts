import type { Caller } from '../../../shared/environment';
import type { ForkOrigin, NewFork } from '../../../shared/forks';
import { takesPrompts } from '../../../shared/shell';
import { copyConversation, overridden, withoutPick } from '../../agents';
import { newId, unusedName } from '../../base/names';
import { messageOf, Refusal } from '../../base/refusal';
import { createSession, workingFolder, type Core, type LockedSession, type Session } from '../../sessions';
import { replaceMerges, repositoryOf } from '../../worktrees';
import { draftBrief, withBrief } from './brief';
import { cutAt, incomingBefore, type Cut } from './cut';
import { beganInCheckout } from './family';
import { inheritFiles, inheritTurns } from './inherit';
import { forkRowOf, forksTable } from './rows';

/** A task gives its sessions their ids before they are made. */
export async function forkSession(core: Core, request: NewFork, caller: Caller | null, id = newId()): Promise<Session> {
  const parent = core.sessions.get(request.sessionId);
  // An expired parent is refused before its turn is looked for.
  await parent.store();
  const cut = cutAt(parent, request.turn, request.before);
  const { projectId, startIn, baseBranch, addDirs } = parent.row;
  const { agent = parent.row.agent, model, permissionMode, prompt } = request;
  if (prompt && !takesPrompts(agent)) throw new Refusal('A shell session has no agent to send a prompt to.');

  const start = { checkout: parent.root, startIn, baseCommit: await commitAt(cut), baseBranch };
  const taken = core.sessions.active().map(({ row }) => row.name);
  const name =
    request.name ?? unusedName(`${parent.row.name.replace(/ \(fork\)( \d+)?$/, '').slice(0, 180)} (fork)`, taken);

  const lineage = forkRowOf(core.context.database, parent.row.id)?.lineage ?? [];
  const inCheckout = beganInCheckout(parent);
  const prepare = async (fork: LockedSession) => {
    if (agent === parent.row.agent) await inheritArgs(fork, parent);
    await inheritFiles(fork, cut);
    const brief = takesPrompts(agent) ? (request.brief ?? draftBrief(cut)).trim() : '';
    const conversation = (await copyOwn(fork, cut)) ? 'copied' : brief ? 'brief' : 'none';
    const origin: ForkOrigin = {
      parentId: parent.row.id,
      parentName: parent.row.name,
      turns: cut.turns.length,
      conversation,
    };
    const { snapshot, at } = cut;
    const parting = { parentId: parent.row.id, forkId: fork.row.id, snapshot, at, turns: origin.turns };
    core.context.database.table(forksTable).insert({
      sessionId: fork.row.id,
      ...origin,
      lineage: [...lineage, parting],
      beganInCheckout: inCheckout,
    });
    await inheritTurns(fork, cut, conversation === 'copied');
    if (conversation === 'brief') fork.queue.addOwn(withBrief(brief, prompt), prompt ?? '');
    else if (prompt) fork.queue.addOwn(prompt);
  };
  const session = { projectId, agent, name, model, permissionMode, worktree: true, args: [], addDirs };
  return createSession(core, session, caller, { id, start, preparations: [prepare] });
}

/**
 * The commit that the parent was at, so that what was committed then is committed in the fork too. If that is lost, what
 * the parent had merged must not become the fork's own work.
 */
async function commitAt(cut: Cut) {
  const { parent, snapshot } = cut;
  const git = await repositoryOf(parent);
  const head = await (await parent.store()).head(snapshot);
  const known = head && (await git.resolve(head));
  if (known) return known;
  const base = await git.resolve(parent.row.baseCommit);
  if (!base) throw new Refusal(`The repository no longer has the commit that "${parent.row.name}" was on.`);
  return replaceMerges(parent, git, base, await incomingBefore(cut));
}

/** An argument such as `--continue` would put the fork into the parent's own conversation. */
async function inheritArgs(fork: LockedSession, { row: { args } }: Session) {
  const agent = await fork.launchable();
  const inherited = agent.adapter ? withoutPick(args, agent.adapter.pickers) : args;
  fork.beginWith({ args: overridden(agent, inherited, fork.row.args) });
}

/** Says whether the fork's agent now has its own conversation, up to the cut. */
async function copyOwn(fork: LockedSession, { parent, turns }: Cut) {
  const agent = await fork.launchable();
  if (agent.id !== parent.row.agent || !agent.adapter || turns.length === 0) return false;
  try {
    const { n, bookmark: last } = turns.at(-1)!;
    if (!last) throw new Refusal(`Turnwise does not know where turn ${n} is in it.`);
    const place = { cwd: workingFolder(fork.row), name: fork.row.name };
    const conversation = await fork.setup.cancellable((signal) =>
      copyConversation(agent, { conversation: last.conversation, upTo: last.id, ...place, signal }),
    );
    fork.beginWith({ conversation });
    return true;
  } catch (error) {
    if ((error as Error).name === 'AbortError') throw new Refusal('The fork was cancelled.');
    fork.warn(
      `${agent.name} could not copy its conversation, so it got a brief of the earlier turns. ${messageOf(error)}`,
    );
    return false;
  }
}
