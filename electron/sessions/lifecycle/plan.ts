import path from 'node:path';
import type { NewSession } from '../../../shared/contract';
import type { Caller } from '../../../shared/environment';
import { newId, slug } from '../../base/names';
import { Refusal } from '../../base/refusal';
import type { SessionRow } from '../../db';
import { commitOf, currentBranch, existingFolder, findCheckout, type Projects } from '../../projects';
import type { Context } from '../context';

/** Where a session begins. */
interface Start {
  checkout: string;
  baseCommit: string;
  baseBranch: string | null;
}

/** What a task has settled for one of its sessions. */
export interface Origin {
  id: string;
  taskId: string;
  start: Start;
}

export async function findStart(
  projects: Projects,
  request: Pick<NewSession, 'projectId' | 'folder' | 'base'>,
): Promise<Start> {
  const project = projects.get(request.projectId);
  const { checkout, main } = await findCheckout(request.folder ?? project.root);
  if (main !== project.root) throw new Refusal(`${checkout} is not a checkout of ${project.root}.`);
  const baseCommit = await commitOf(checkout, request.base ?? 'HEAD');
  if (!baseCommit) throw new Refusal(`${project.label} has no branch, tag or commit "${request.base}".`);
  return { checkout, baseCommit, baseBranch: request.base ?? (await currentBranch(checkout)) };
}

/** Checks all that can be checked before anything is made. */
export async function planSession(
  context: Context,
  projects: Projects,
  request: NewSession,
  caller: Caller | null,
  origin?: Origin,
): Promise<SessionRow> {
  const project = projects.get(request.projectId);
  await projects.requireGit();
  const env = await context.environments.of(caller, [project.root, request.folder ?? project.root]);
  const agent = await context.agents.launchable(request.agent, env);
  // Asking takes a moment, which can pass while the worktree is made.
  if (agent.adapter) void context.agents.help(agent).catch(() => {});
  if (request.base && !request.worktree)
    throw new Refusal('A base needs a worktree: the checkout stays on its branch.');

  const { checkout, baseCommit, baseBranch } = origin?.start ?? (await findStart(projects, request));
  const id = origin?.id ?? newId();
  const label = `${slug(request.name ?? request.prompt ?? '', slug(agent.id, 'agent'))}-${id.slice(0, 6)}`;
  const worktree = path.join(context.data.worktrees, slug(project.name, 'project'), label);
  return {
    id,
    projectId: project.id,
    name: request.name ?? agent.shortName,
    named: request.name !== undefined,
    agent: agent.id,
    args: request.args,
    addDirs: await Promise.all(request.addDirs.map(existingFolder)),
    conversation: null,
    cwd: request.worktree ? worktree : checkout,
    ownWorktree: request.worktree,
    gitFolder: null,
    branch: request.worktree ? `turnwise/${label}` : baseBranch,
    baseBranch,
    baseCommit,
    taskId: origin?.taskId ?? null,
    first: null,
    latest: null,
    createdAt: Date.now(),
    closedAt: null,
    folderGone: false,
    onlyCopy: false,
    pinned: false,
    expired: false,
    port: null,
    setup: null,
    suspended: false,
    queued: [],
  };
}
