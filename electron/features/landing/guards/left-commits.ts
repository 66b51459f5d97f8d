import { existsSync } from 'node:fs';
import path from 'node:path';
import type { LeftOut } from '../../../../shared/landing';
import { toText } from '../../../base/byte-paths';
import { readReflog, type ReflogEntry } from '../../../git';
import type { SessionHistory } from '../work/history';
import { mergeTrees } from '../repository/trees';

const MADE = /^((commit|revert|cherry-pick|am)\b|[^:]*\((pick|reword|edit|squash|fixup|continue|finish)\):)/;
const SWITCH = /^checkout: moving from (\S+) to (\S+)$/;

/** The base, its commit now, and the tree that lands on it. */
interface Outcome {
  into: string;
  tip: string;
  tree: string;
}

/** Work that the session left in its repository: on another branch, on a detached HEAD, or in the stash. */
export async function findLeftCommits(past: SessionHistory, outcome: Outcome): Promise<LeftOut[]> {
  const switches = (await past.reflog()).flatMap(({ action }) => SWITCH.exec(action)?.slice(1) ?? []);
  const seen = (await past.snapshots()).flatMap(({ position }) => position.branch ?? []);
  const names = seen.map((branch) => toText(branch).replace('refs/heads/', ''));
  const visited = new Set([...switches, ...names, past.context.session.row.branch ?? '']);
  const as = (kind: LeftOut['kind']) => (name: string) => ({ kind, name });
  return [
    ...(await onBranches(past, outcome, visited)).map(as('branch')),
    ...(await onNoBranch(past, outcome)).map(as('detached')),
    ...(await inStash(past, outcome, visited)).map(as('stash')),
    ...(await inOtherWorktrees(past)).map(as('repository')),
  ];
}

async function onBranches(past: SessionHistory, outcome: Outcome, visited: Set<string>) {
  const { context } = past;
  const log = await past.reflog();
  const madeHere = new Set(log.filter(({ action }) => MADE.test(action)).map(({ commit }) => commit));
  const beyond = [...past.heads, outcome.tip].map((commit) => `--no-merged=${commit}`);
  const format = '--format=%(committerdate:unix) %(objectname) %(refname:lstrip=2)';
  const left: string[] = [];
  for (const line of await context.git.lines(['for-each-ref', format, ...beyond, 'refs/heads'])) {
    const [at, tip = '', branch = ''] = line.split(' ');
    const isAnothers = context.others().some(({ row }) => row.branch === branch);
    if (Number(at) < past.startedAt || branch === outcome.into || isAnothers) continue;
    const entries = await readReflog(context.git, `refs/heads/${branch}`);
    const made = entries.filter((entry) => MADE.test(entry.action) && entry.at >= past.startedAt);
    let last = [tip, ...made.map(({ commit }) => commit)].find((commit) => madeHere.has(commit));
    // Without the worktree's own log, or in a worktree that a turn added, only the branch's log tells.
    if (!last && (made.length > 0 || entries.length === 0)) {
      const unlogged = visited.has(branch) && (!context.present || log.length === 0);
      if (unlogged || (await bornInTurn(past, branch, entries.at(-1)))) last = tip;
    }
    if (last && (await lacks(past, last, outcome))) left.push(branch);
  }
  return left;
}

/** Whether a branch was made while one of the session's turns ran, and not in the main checkout or another session. */
async function bornInTurn({ context }: SessionHistory, branch: string, first: ReflogEntry | undefined) {
  if (!first?.action.startsWith('branch: Created')) return false;
  const second = (time: number | null) => Math.floor((time ?? Infinity) / 1000);
  const { timeline, row } = context.session;
  // What a fork's parent made stays the parent's.
  const turns = timeline.ownTurns(['startedAt', 'endedAt']);
  if (!turns.some(({ startedAt, endedAt }) => first.at >= second(startedAt) && first.at <= second(endedAt)))
    return false;
  const folders = new Set([context.main.cwd, ...context.others().map((other) => other.row.cwd)]);
  for (const folder of [...folders].filter((one) => one !== row.cwd && existsSync(one))) {
    const log = await readReflog(context.main.at(folder), 'HEAD');
    // A look at the branch afterwards does not make it that checkout's.
    if (log.some(({ at, action }) => at <= first.at + 1 && SWITCH.exec(action)?.[2] === branch)) return false;
  }
  return true;
}

async function onNoBranch(past: SessionHistory, outcome: Outcome) {
  const { git, present } = past.context;
  const logged = (await past.reflog()).flatMap(({ action }) => SWITCH.exec(action)?.[1] ?? []);
  const seen = (await past.snapshots()).flatMap(({ position: { branch, head } }) => (!branch && head) || []);
  const ends = (present ? logged : seen).filter((name) => /^[0-9a-f]{40,}$/.test(name));
  if (ends.length === 0) return [];
  const held = [...past.heads, outcome.tip, '--branches', '--tags', '--remotes'];
  const stranded = await git.lines(['rev-list', '--ignore-missing', ...ends, '--not', ...held, '--']);
  const tops = ends.filter((commit) => stranded.includes(commit));
  const left: string[] = [];
  for (const commit of tops.length > 0 ? await git.lines(['merge-base', '--independent', ...tops]) : []) {
    if (await lacks(past, commit, outcome)) left.push(commit.slice(0, 12));
  }
  return left;
}

/** All worktrees share one stash, whose entries name the branch that they were made on. */
async function inStash(past: SessionHistory, { into, tree }: Outcome, visited: Set<string>) {
  const { git, session } = past.context;
  const left: string[] = [];
  for (const [index, { commit, at, action }] of (await readReflog(git, 'refs/stash')).entries()) {
    const branch = /^(?:WIP on|On) ([^:]+):/.exec(action)?.[1];
    if (at < past.startedAt || !branch || !visited.has(branch) || (branch === into && session.row.ownWorktree))
      continue;
    // A third parent holds the files that were untracked.
    const untracked = ['diff-tree', '-r', '--name-only', '--diff-filter=AM', tree, `${commit}^3`];
    const adds =
      (await wouldChange(past, `${commit}^`, commit, tree)) || (await git.text(untracked, { expect: [0, 128] }));
    if (adds) left.push(`stash@{${index}}`);
  }
  return left;
}

/** The worktrees that turns made outside the session, and that hold uncommitted work. */
async function inOtherWorktrees({ context: { git, session } }: SessionHistory) {
  const entries = session.timeline.turns().flatMap(({ notCovered }) => notCovered);
  const folders = new Set(entries.filter(({ reason }) => reason === 'other-worktree').map((entry) => entry.path));
  const left: string[] = [];
  for (const folder of [...folders].filter((one) => existsSync(path.join(one, '.git')))) {
    if (await git.at(folder).text(['status', '--porcelain', '--untracked-files=normal'], { expect: [0, 128] }))
      left.push(`${folder}/`);
  }
  return left;
}

/** By content, since the work may have been picked, squashed or copied over. */
async function lacks(past: SessionHistory, commit: string, { tip, tree }: Outcome) {
  const { git } = past.context;
  const [fork] = await git.lines(['merge-base', commit, ...past.heads, tip], { expect: [0, 1] });
  if (!fork) return true;
  const copies = await git.lines(['cherry', past.heads[0]!, commit, fork]);
  return copies.some((line) => line.startsWith('+')) && wouldChange(past, fork, commit, tree);
}

async function wouldChange({ context: { git } }: SessionHistory, from: string, to: string, tree: string) {
  const merged = await mergeTrees(git, from, tree, to);
  return merged.conflicts.length > 0 || merged.tree !== tree;
}
