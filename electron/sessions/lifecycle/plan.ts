import type { NewSession } from '../../../shared/contract';
import type { Caller } from '../../../shared/environment';
import { overridden } from '../../agents';
import { newId, slug } from '../../base/names';
import { Refusal } from '../../base/refusal';
import type { SessionRow } from '../../db';
import { withEnvrc } from '../../environment';
import { existingFolder, type Projects } from '../../projects';
import { freeFolder, worktreeParent } from '../../worktrees';
import type { Context } from '../context';
import { findStart, type Start } from './start';

/** What a task has settled for one of its sessions. */
export interface Origin {
  id: string;
  taskId: string;
  start: Start;
}

/** Checks all that can be checked before anything is made. */
export async function planSession(
  context: Context,
  projects: Projects,
  request: NewSession,
  caller: Caller | null,
  origin?: Origin,
): Promise<{ row: SessionRow; checkout: string }> {
  const project = projects.get(request.projectId);
  await projects.requireGit();
  const folder = request.folder ?? project.root;
  const { env } = await withEnvrc(await context.environments.of(caller, [project.root, folder]), folder);
  const agent = await context.agents.launchable(request.agent, env);
  // Asking takes a moment, which can pass while the worktree is made.
  if (agent.adapter) void context.agents.help(agent).catch(() => {});
  if (request.base && !request.worktree)
    throw new Refusal('A base needs a worktree: the checkout stays on its branch.');

  const { checkout, startIn, baseCommit, baseBranch } = origin?.start ?? (await findStart(projects, request));
  const id = origin?.id ?? newId();
  const parts = { agent: slug(agent.id, 'agent'), id: id.slice(0, 6), name: '' };
  parts.name = slug(request.name ?? request.prompt ?? '', parts.agent);
  const { branchName, worktreeFolder } = context.settings.values;
  const inWorktree = async () =>
    freeFolder(
      await worktreeParent(project.root, worktreeFolder || context.data.worktrees),
      slug(project.name, 'project'),
      `${parts.name}-${parts.id}`,
    );
  const row: SessionRow = {
    id,
    projectId: project.id,
    name: request.name ?? agent.shortName,
    named: request.name !== undefined,
    agent: agent.id,
    args: overridden(agent, await context.agents.argsFor(agent, request), request.args),
    addDirs: await Promise.all(request.addDirs.map(existingFolder)),
    conversation: null,
    cwd: request.worktree ? await inWorktree() : checkout,
    startIn,
    ownWorktree: request.worktree,
    gitFolder: null,
    branch: request.worktree
      ? branchName.replace(/\{(\w+)\}/g, (_, key: keyof typeof parts) => parts[key])
      : baseBranch,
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
    warnings: [],
    suspended: false,
    queued: [],
  };
  return { row, checkout };
}
