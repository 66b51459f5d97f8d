// Learns that a pushed branch has been merged, which a squash or a rebase hides from git.
import { toText } from '../../../base/byte-paths';
import { trackingRef, upstreamOf, type RemoteBranch, type UserGit } from '../../../git';
import { recordLandedLines } from '../../blame';
import { linkOf } from '../../forge';
import type { LandingContext } from '../work/context';
import { addsNothing, sharedHistory } from './holds';
import { countNumbered, landableTurns } from '../work/landable-turns';
import { landingsTable, type LandingRow } from '../work/rows';
import { defaultBranch, type Branch } from './target';
import { diffTrees } from '../repository/trees';

const MOST_CANDIDATES = 20;

/** Marks the landings whose branch the forge has merged, or that `base` has by content. */
export async function noteMerges(context: LandingContext, base: Branch): Promise<void> {
  const { main: git, session, landings } = context;
  const { branch, ownWorktree } = session.row;
  const upstream = ownWorktree && branch ? await upstreamOf(git, branch) : null;
  const pushed = [landings.findLast((one) => one.pushed)?.pushed, upstream];
  for (const place of new Map(pushed.flatMap((one) => (one ? [[trackingRef(one), one]] : []))).values()) {
    const own = landings.filter((one) => one.pushed && trackingRef(one.pushed) === trackingRef(place));
    if (own.at(-1)?.merged) continue;
    const merged = await findMerge(context, place, own.at(-1), base);
    if (!merged) continue;
    if (own.length === 0) await addLanding(context, place, base, merged);
    for (const landing of own) {
      session.context.database.table(landingsTable).update({ sessionId: landing.sessionId, n: landing.n }, { merged });
      landing.merged = merged;
    }
  }
}

async function findMerge(
  { main: git, session }: LandingContext,
  place: RemoteBranch,
  last: LandingRow | undefined,
  base: Branch,
) {
  const tip = (await git.tipOf(trackingRef(place))) ?? (last && (await git.resolve(last.head)));
  if (!tip) return null;
  const { request } = linkOf(session);
  const head = (request?.mergedAs && (await git.resolve(request.head))) || tip;
  // What was pushed after the merge has reached nobody.
  if (request?.mergedAs && request.branch === place.branch && (!last || (await git.isAncestor(last.head, head))))
    return { head, as: request.mergedAs };
  const as = await findSquash(git, tip, base.tip);
  return as ? { head: tip, as } : null;
}

/** The first commit of the base that has all of a branch, whatever later ones have made of that. */
async function findSquash(git: UserGit, tip: string, base: string) {
  const shared = await sharedHistory(git, base, [tip]);
  const edits = shared ? await diffTrees(git, shared.tree, tip) : [];
  if (!shared || edits.length === 0) return null;
  const touching = (index: number) => {
    const file = `:(literal)${toText(edits.at(index)!.path)}`;
    return git.lines(['rev-list', '--first-parent', base, '--not', shared.fork, '--', file]);
  };
  const [ofFirst, ofLast] = await Promise.all([touching(0), touching(-1)]);
  const candidates = ofFirst.filter((commit) => ofLast.includes(commit)).slice(0, MOST_CANDIDATES);
  for (const commit of candidates.toReversed()) if (await addsNothing(git, shared.tree, commit, tip)) return commit;
  return null;
}

/** For a branch that the agent or a colleague pushed, so that what the session shares with it counts as landed. */
async function addLanding(
  context: LandingContext,
  place: RemoteBranch,
  base: Branch,
  merged: NonNullable<LandingRow['merged']>,
) {
  const { main: git, session, landings } = context;
  const head = (await sharedHistory(git, merged.head, [`refs/heads/${session.row.branch}`]))?.fork;
  const before = head && (await sharedHistory(git, base.tip, [head]))?.fork;
  if (!head || !before) return;
  const [seconds = '', subject = ''] = (
    await git.text(['log', '-1', '--no-show-signature', '--format=%ct%x00%s', head])
  ).split('\0');
  const at = Number(seconds) * 1000;
  const turns = await turnsBefore(context, head);
  const { request } = linkOf(session);
  const url = request?.branch === place.branch ? request.url : null;
  const row: LandingRow = {
    sessionId: session.row.id,
    n: (landings.at(-1)?.n ?? 0) + 1,
    mode: 'pr',
    branch: defaultBranch(session.row, landings) ?? base.name,
    at,
    head,
    subject,
    pushed: { remote: place.remote, branch: place.branch, url, opened: url !== null },
    undone: false,
    before,
    heads: [head],
    tree: await git.treeOf(head),
    afterTurn: countNumbered(turns),
    turns: turns.map(({ n }) => n),
    hookEdits: [],
    revert: null,
    merged,
    lost: false,
  };
  // Two previews can get here at once.
  const table = session.context.database.table(landingsTable);
  if (table.select({ sessionId: row.sessionId, n: row.n }, ['n']).length === 0) table.insert(row);
  landings.push(row);
  const revisions = [head, '--not', before];
  recordLandedLines(session, git, { n: row.n, head, from: before, to: head, revisions, pushedTo: place.branch });
}

/** The turns that began before the session had a commit. None are known once its snapshots have expired. */
async function turnsBefore({ main: git, session }: LandingContext, commit: string) {
  if (session.row.expired) return [];
  const [store, turns] = [await session.store(), landableTurns(session)];
  for (const [index, { pre }] of turns.entries()) {
    const head = pre && (await store.head(pre));
    if (head && (await git.isAncestor(commit, head))) return turns.slice(0, index);
  }
  return turns;
}
