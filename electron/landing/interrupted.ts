import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import type { DataFolder } from '../data-folder';
import { log } from '../log';
import { messageOf } from '../refusal';
import type { Context } from '../sessions/context';
import { listPaths } from '../snapshots/paths';
import { endProcessTree } from '../terminal/process-tree';
import { checkoutOf } from './checkout';
import { UserGit } from './git';
import { putBackSwitch } from './put-back';

/** Marks the git processes of a landing, which outlive an engine that is killed. */
const VARIABLE = 'TURNWISE_LANDING';

export interface Move {
  sessionId: string;
  branch: string;
  from: string;
  to: string;
}

export const workbenchOf = (data: DataFolder, projectId: string) => path.join(data.landing, projectId);
export const marked = (git: UserGit, projectId: string) => git.with({ [VARIABLE]: projectId });
const noteOf = (data: DataFolder, projectId: string, kind: 'workbench' | 'move') =>
  `${workbenchOf(data, projectId)}.${kind}.json`;

/** Keeps a note on disk while `act` writes to the user's repository, for the next engine to find after a crash. */
export async function noted<T>(data: DataFolder, projectId: string, move: Move | null, act: () => Promise<T>) {
  const note = noteOf(data, projectId, move ? 'move' : 'workbench');
  mkdirSync(data.landing, { recursive: true });
  writeFileSync(`${note}.new`, JSON.stringify(move), { flush: true });
  renameSync(`${note}.new`, note);
  try {
    return await act();
  } finally {
    rmSync(note, { force: true });
  }
}

/** Leaves each landing that a crash cut short wholly done or not begun. Returns what the user has to know. */
export async function settleLandings(context: Context, diedBy: number): Promise<string[]> {
  const problems: string[] = [];
  for (const { id, root } of context.database.projects.select()) {
    const [workbench, move] = [noteOf(context.data, id, 'workbench'), noteOf(context.data, id, 'move')];
    if (!existsSync(workbench) && !existsSync(move)) continue;
    log`settling a landing that was cut short`;
    try {
      await endProcessTree(null, `${VARIABLE}=${id}`);
      const git = marked(new UserGit(root, await context.agents.environment()), id);
      await removeWorkbench(git, workbenchOf(context.data, id));
      if (existsSync(move)) problems.push(...(await settleMove(context, git, move, diedBy)));
    } catch (error) {
      console.error(error);
      problems.push(`Turnwise stopped during a landing in ${root}. Check \`git status\` there. ${messageOf(error)}`);
    }
    // A later try could no longer tell git's writes from the user's.
    for (const note of [workbench, move]) rmSync(note, { force: true });
  }
  return problems;
}

/** Git cannot remove a worktree that it had not finished making. */
async function removeWorkbench(git: UserGit, folder: string) {
  const common = await git.text(['rev-parse', '--path-format=absolute', '--git-common-dir']);
  for (const each of [folder, path.join(common, 'worktrees', path.basename(folder))]) {
    await rm(each, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function settleMove({ database }: Context, main: UserGit, note: string, diedBy: number): Promise<string[]> {
  const { sessionId, branch, from, to }: Move = JSON.parse(readFileSync(note, 'utf8'));
  const ref = `refs/heads/${branch}`;
  const folder = await checkoutOf(main, branch);
  const git = folder ? main.at(folder) : main;
  // A lock from before the landing, or from after the crash, is someone else's.
  const [since, until] = [statSync(note).mtimeMs, Math.min(diedBy, performance.timeOrigin)];
  for (const name of folder ? [ref, 'HEAD', 'index'] : [ref]) {
    const lock = `${await git.pathOf(name)}.lock`;
    const made = statSync(lock, { throwIfNoEntry: false })?.mtimeMs;
    if (made && made >= since && made <= until) rmSync(lock, { force: true });
  }

  const tip = await git.tipOf(ref);
  if (tip !== from) return [];
  if (!(await git.isAncestor(to, from))) database.landings.delete({ sessionId, branch, head: to, before: from });
  const kept = folder ? await putBackSwitch(git, from, to) : [];
  if (kept.length === 0) return [];
  return [
    `Turnwise stopped while it was moving ${branch}, and has taken that back. It left ${listPaths(kept)} in ${folder} as you had edited them since.`,
  ];
}
