import type { NewSession } from '../../../shared/new-session';
import type { BaseState } from '../../../shared/workspace';
import { Refusal } from '../../base/refusal';
import { UserGit } from '../../git';
import { commitOf, CONFIG_NAME, currentBranch, findCheckout, isCheckoutOf, type Projects } from '../../projects';
import { uncommittedFiles } from '../../worktrees';

/** Where a session begins. */
export interface Start {
  checkout: string;
  startIn: string;
  baseCommit: string;
  baseBranch: string | null;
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
