// A session's history holds commits of its base too. Those that the base has dropped, or has not pushed, must not
// travel with the session's own work.
import type { OutsideCommit } from '../../../../shared/landing';
import { readReflog, trackingRef, type UserGit } from '../../../git';
import { KEPT_WORK } from '../../../snapshots';
import { askRemotes, MERGED, SAVED } from '../../../worktrees';
import type { LandingContext } from '../work/context';
import type { SessionHistory } from '../work/history';
import { lastLanding } from './holds';
import type { Push } from './push-target';
import { hasBranches, type Branch } from './target';

/** What the log of the session's HEAD calls a commit that is new, and no copy of another. */
const WRITTEN_HERE = /^(commit|revert|am)\b(?! \(cherry-pick)|: Merge made by/;

export interface LoggedCommit extends Pick<OutsideCommit, 'commit' | 'author' | 'subject'> {
  parents: string[];
  /** What a rebase or a cherry-pick keeps of it. */
  signature: string;
}

/** The local branch, the one that the work is meant for, and the one that it goes on. They differ for a pull request. */
export interface Destination {
  into: Branch;
  base: Branch;
  onto: Branch;
  push: Push | null;
  /** The commit of an existing branch that the session was started on, whose history is its own to push. */
  adopted: string | null;
}

export interface Outside {
  /** The commits of the session's history that the destination lacks, newest first. */
  history: LoggedCommit[];
  /** Those of them that need the user's word. */
  reasons: Map<string, OutsideCommit['reason']>;
  /** Those that need none, and still must not land as they are: the session's own, and ones that the base has a copy of. */
  passed: Set<string>;
}

/** `localForks` are the newest commits that the session has from the local branches that it builds on. */
export async function findOutside(past: SessionHistory, to: Destination, localForks: string[]): Promise<Outside> {
  const { git, landings } = past.context;
  const tips = [to.base.tip, to.onto.tip];
  const history = await readLog(git, past.heads, tips);
  const outside: Outside = { history, reasons: new Map(), passed: new Set() };
  if (history.length === 0) return outside;

  const dropped = new Set((await listDropped(past, to, history)).map(({ signature }) => signature));
  const unpushed = new Set((await listUnpushed(past.context, to, localForks)).map(({ commit }) => commit));
  const suspects = history.filter(({ commit, signature }) => dropped.has(signature) || unpushed.has(commit));
  if (suspects.length === 0) return outside;

  // What the session had at its last landing is part of the merge base by now.
  const last = await lastLanding(git, to.onto.tip, landings);
  const fresh = new Set(await revisions(git, past.heads, [...tips, ...(last?.heads ?? [])]));
  const own = await listOwn(past, history);
  const parents = new Set(suspects.flatMap((one) => one.parents));
  const copied: string[] = [];
  // Asked of the session's HEAD, git would pass over the copies that an update has brought there.
  for (const { commit } of suspects.filter((one) => !parents.has(one.commit))) {
    copied.push(...(await git.lines(['cherry', to.base.tip, commit])));
  }
  for (const { commit, signature } of suspects) {
    if (own.has(commit) || !fresh.has(commit) || copied.includes(`- ${commit}`)) outside.passed.add(commit);
    else outside.reasons.set(commit, dropped.has(signature) ? 'dropped' : 'unpushed');
  }
  return outside;
}

/** The history of `commits` that a push would publish. An empty remote gets it all. */
export async function listUnpushed(
  { git, signal }: LandingContext,
  { push, adopted }: Destination,
  commits: string[],
): Promise<LoggedCommit[]> {
  if (!push || !(await hasBranches(git, push.base.remote))) return [];
  const known = [push.existing?.tip, adopted].flatMap((commit) => commit ?? []);
  const remotes = [...new Set([push.base.remote, push.remote])];
  const unpushed = await readLog(git, commits, known, ['--not', ...remotes.map((remote) => `--remotes=${remote}`)]);
  const beyondBase = await readLog(git, commits, [...known, trackingRef(push.base)]);
  const unknown = new Set(unpushed.map(({ commit }) => commit));
  // Only the base and the session's branch are fetched. Another branch may have been withdrawn, as for a secret in it.
  const presumed = beyondBase.flatMap(({ commit }) => (unknown.has(commit) ? [] : commit));
  const { lacking, allAnswered } = await askRemotes(git, remotes, presumed, signal);
  if (allAnswered) for (const commit of lacking) unknown.add(commit);
  return beyondBase.filter(({ commit }) => unknown.has(commit));
}

/** The commits that the base, here or on a remote, has had since the session began and has no longer. */
async function listDropped(past: SessionHistory, { into, base }: Destination, history: LoggedCommit[]) {
  const { git, landings, session } = past.context;
  const patterns = [`refs/heads/${into.name}`, `refs/remotes/*/${into.name}`, `refs/remotes/${base.name}`];
  const undone = new Set(landings.filter((landing) => landing.undone).map(({ head }) => head));
  const dropped = history.filter(({ subject }) => subject === MERGED);
  for (const line of await git.lines(['for-each-ref', '--format=%(objectname) %(refname)', ...patterns])) {
    const [tip = '', ref = ''] = line.split(' ');
    const name = ref.replace(/^refs\/\w+\//, '');
    const log = await readReflog(git, ref);
    const atStart = log.findIndex(({ at }) => at < past.startedAt);
    // The branch's log may be off or expired, so the session's own records count too.
    const isMerge = (subject: string) => subject === `Merge ${name}` || subject.includes(`branch '${name}' into`);
    const former = [
      ...log.slice(0, atStart < 0 ? undefined : atStart + 1).map(({ commit }) => commit),
      ...(session.row.baseBranch === name && !session.row.startedOnBranch ? [session.row.baseCommit] : []),
      ...landings.filter(({ branch, pushed }) => branch === name && !pushed).map(({ before }) => before),
      ...history.filter(({ subject }) => isMerge(subject)).flatMap(({ parents }) => parents.slice(1)),
      ...(await past.reflog())
        .filter(({ action }) => action === `merge ${name}: Fast-forward`)
        .map((one) => one.commit),
    ];
    const left = former.filter((commit) => commit !== tip && !undone.has(commit));
    dropped.push(...(await readLog(git, left, [tip, base.tip])));
  }
  return dropped;
}

/** Of `history`, the commits that the session or its landings made, and their copies. */
async function listOwn(past: SessionHistory, history: LoggedCommit[]): Promise<Set<string>> {
  const { git, landings, session } = past.context;
  const written = (await past.reflog()).filter(({ action }) => WRITTEN_HERE.test(action)).map(({ commit }) => commit);
  for (const { head, before, heads } of landings) written.push(...(await revisions(git, [head], [before, ...heads])));
  const signatures = new Set((await readLog(git, written, [], ['--no-walk'])).map(({ signature }) => signature));
  const line = new Set(await past.commits());
  const since = new Set(await revisions(git, past.heads, [session.row.baseCommit]));
  const own = new Set<string>();
  for (const { commit, parents, subject, signature } of history.filter((one) => since.has(one.commit)).toReversed()) {
    const byTurnwise = subject.startsWith(KEPT_WORK) || subject.startsWith(SAVED);
    const isUpdate = parents.length > 1 && own.has(parents[0]!);
    if (signatures.has(signature) || (line.has(commit) && (byTurnwise || isUpdate))) own.add(commit);
  }
  return own;
}

const rangeOf = (tips: string[], without: string[]) =>
  [...new Set(tips), ...without.map((commit) => `^${commit}`)].map((name) => `${name}\n`).join('');

const revisions = (git: UserGit, tips: string[], without: string[]) =>
  git.lines(['rev-list', '--ignore-missing', '--stdin'], { input: rangeOf(tips, without) });

export async function readLog(
  git: UserGit,
  tips: string[],
  without: string[],
  options: string[] = [],
): Promise<LoggedCommit[]> {
  if (tips.length === 0) return [];
  const format = ['--no-commit-header', '--format=%H%x00%P%x00%an%x00%at%x00%s'];
  const args = ['rev-list', '--topo-order', '--ignore-missing', ...format, '--stdin', ...options];
  return (await git.lines(args, { input: rangeOf(tips, without) })).map((line) => {
    const [commit = '', parents = '', author = '', at, subject = ''] = line.split('\0');
    const signature = `${author} ${at} ${subject}`;
    return { commit, author, subject, signature, parents: parents.split(' ').filter(Boolean) };
  });
}
