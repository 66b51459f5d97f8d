import path from 'node:path';
import type { NewSession } from '../../../shared/new-session';
import type { Caller } from '../../../shared/environment';
import { overridden } from '../../agents';
import { newId, slug } from '../../base/names';
import { Refusal } from '../../base/refusal';
import type { SessionRow } from '../../db';
import type { MainLoad } from '../../environment';
import { UserGit } from '../../git';
import { existingFolder, type Projects } from '../../projects';
import { defaultBase, freeFolder, prepareBranch, worktreeParent } from '../../worktrees';
import { branchNameOf, nameParts } from '../branch';
import type { Context } from '../context';
import type { Planning } from '../events';
import { refusePipeInGit } from '../named-pipes';
import { findStart, type Start } from './start';

/** What a feature has settled for a session that it makes. */
export interface Origin {
  id: string;
  start: Start;
  preparations?: Planning['preparations'];
}

/** Checks all that can be checked before the session is made. A branch that it is to work on is fetched. */
export async function planSession(
  context: Context,
  projects: Projects,
  asked: NewSession,
  caller: Caller | null,
  origin?: Origin,
): Promise<{ row: SessionRow; checkout: string; mainLoad: MainLoad | null } & Omit<Planning, 'request' | 'git'>> {
  const request = { ...asked };
  const project = projects.get(request.projectId);
  await projects.requireGit();
  refusePipeInGit(project.root);
  const { environments } = context;
  const folder = request.folder ?? project.root;
  const given = await environments.of(caller, [project.root, folder]);
  const load = request.worktree ? await environments.loadInMain(given, project.root, folder) : null;
  const { env } = load ?? (await environments.withEnvrc(given, folder));
  const agent = await context.agents.launchable(request.agent, env);
  // Asking takes a moment, which can pass while the worktree is made.
  if (agent.adapter) void context.agents.help(agent).catch(() => {});
  if (request.base && !request.worktree)
    throw new Refusal('A base needs a worktree: the checkout stays on its branch.');
  if ((request.branch || request.pr) && !request.worktree)
    throw new Refusal('Another branch needs a worktree: the checkout stays on its own.');

  const planning: Planning = {
    request,
    git: UserGit.in(project.root, env),
    promptAdditions: [],
    onCreated: [],
    preparations: [...(origin?.preparations ?? [])],
  };
  await context.events.emit('planning', planning);
  const start = origin?.start ?? (await findStart(projects, request));
  const chosen = request.branch ? await prepareBranch(planning.git, request.branch) : null;
  if (chosen?.tip && request.withChanges)
    throw new Refusal(`Uncommitted changes can go along only to a new branch, and ${chosen.name} is there already.`);
  const { checkout, startIn } = start;
  const baseCommit = chosen?.tip ?? start.baseCommit;
  const baseBranch = (chosen?.tip && !request.base && (await defaultBase(planning.git))) || start.baseBranch;
  const id = origin?.id ?? newId();
  const title = request.name ?? chosen?.name ?? request.prompt;
  const parts = nameParts({ id, agent: agent.id }, title);
  // A script may have read the branch's name, so only the app's sessions get another.
  const isProvisional = !caller && title === undefined;
  const { worktreeFolder } = context.settings.values;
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
    branch: request.worktree ? (chosen?.name ?? branchNameOf(context, parts)) : baseBranch,
    branchOrigin: !request.worktree || chosen?.tip ? 'existing' : isProvisional ? 'provisional' : 'made',
    baseBranch,
    baseCommit,
    startedOnBranch: !!chosen?.tip,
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
    warnings: chosen?.warnings ?? [],
    suspended: false,
    queued: [],
  };
  const { promptAdditions, onCreated, preparations } = planning;
  // The session may have been asked for in another checkout.
  const mainLoad = path.resolve(folder) === path.resolve(project.root, startIn) ? load : null;
  return { row, checkout, mainLoad, promptAdditions, onCreated, preparations };
}
