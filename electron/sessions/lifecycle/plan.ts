import { mkdir, realpath } from 'node:fs/promises';
import path from 'node:path';
import type { NewSession } from '../../../shared/contract';
import type { Caller } from '../../../shared/environment';
import type { BaseState } from '../../../shared/workspace';
import { overridden } from '../../agents';
import { newId, slug } from '../../base/names';
import { contains, expandHome } from '../../base/paths';
import { messageOf, Refusal } from '../../base/refusal';
import type { SessionRow } from '../../db';
import { withEnvrc } from '../../environment';
import { UserGit } from '../../git';
import {
  commitOf,
  CONFIG_NAME,
  currentBranch,
  existingFolder,
  findCheckout,
  isCheckoutOf,
  type Projects,
} from '../../projects';
import { freeFolder, uncommittedFiles } from '../../worktrees';
import type { Context } from '../context';

/** Where a session begins. */
interface Start {
  checkout: string;
  startIn: string;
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
  request: Pick<NewSession, 'projectId' | 'folder' | 'base' | 'withChanges'>,
): Promise<Start> {
  const project = projects.get(request.projectId);
  const { checkout, within: startIn, repository } = await findCheckout(request.folder ?? project.root);
  if (!isCheckoutOf(project.root, repository)) throw new Refusal(`${checkout} is not a checkout of ${project.root}.`);
  const baseCommit = await commitOf(checkout, request.base ?? 'HEAD');
  if (!baseCommit) throw new Refusal(`${project.label} has no branch, tag or commit "${request.base}".`);
  if (request.withChanges && request.base && baseCommit !== (await commitOf(checkout, 'HEAD')))
    throw new Refusal(
      'Uncommitted changes can go along only to a session that starts from the commit that they were made on.',
    );
  return { checkout, startIn, baseCommit, baseBranch: request.base ?? (await currentBranch(checkout)) };
}

export async function baseStateOf(projects: Projects, request: Parameters<typeof findStart>[1]): Promise<BaseState> {
  const { checkout, baseCommit, baseBranch } = await findStart(projects, request);
  const git = UserGit.in(checkout);
  const name = ['rev-parse', '--abbrev-ref', '--verify', '--end-of-options', `${baseBranch}@{upstream}`];
  const [upstream] = baseBranch ? await git.lines(name, { expect: [0, 1, 128] }) : [];
  const commits = upstream ? await git.countCommits(upstream, [baseCommit]) : 0;
  const isCheckedOut = baseCommit === (await git.resolve('HEAD'));
  return {
    behind: upstream && commits > 0 ? { upstream, commits } : null,
    uncommitted: isCheckedOut ? (await uncommittedFiles(git)).filter((file) => file !== CONFIG_NAME).length : 0,
  };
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

/** A relative folder starts at the project's root. */
async function worktreeParent(root: string, given: string): Promise<string> {
  const folder = path.resolve(root, expandHome(given));
  // The checkout's own snapshots and commits would otherwise take in every worktree.
  if (contains(root, folder) && !(await UserGit.in(root).ignores(path.join(folder, 'worktree')))) {
    throw new Refusal(
      `Worktrees are set to go in ${folder}, which git does not ignore. Ignore it, or change "worktreeFolder".`,
    );
  }
  await mkdir(folder, { recursive: true }).catch((error) => {
    throw new Refusal(
      `Cannot make the folder for worktrees (${messageOf(error)}). "worktreeFolder" can name another place.`,
    );
  });
  return realpath(folder);
}
