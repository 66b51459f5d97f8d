import { firstFree, nameFromPrompt } from '../../base/names';
import { Refusal } from '../../base/refusal';
import { fetchBranch, listRemotes, trackingName, upstreamOf, type RemoteBranch, type UserGit } from '../../git';
import { because } from '../../process';
import type { Planning } from '../../sessions';
import { follow } from '../../worktrees';
import { found, fullName, type Repository } from './gh';
import { unreadRequest } from './open-request';
import { addressesOf, findProjectRepository, repositoryOfRemote } from './repositories';
import { updateLink } from './rows';
import { reachForge } from './starting-points';

interface RequestNode {
  url: string;
  title: string;
  state: string;
  base: string;
  branch: string;
  head: string;
  headRepository: { name: string; owner: { login: string } } | null;
}

/** Ties a new session to its issue, or settles its branch and base from a pull request. */
export async function planFromForge({ request, git, onCreated }: Planning): Promise<void> {
  if (request.issue) {
    const issue = { repository: (await findProjectRepository(git)).repository, number: request.issue };
    onCreated.push((session) => updateLink(session, { issue }));
  }
  const number = request.pr;
  if (!number) return;
  if (request.branch) throw new Refusal('A pull request has its own branch, so name only one of the two.');
  const { remote, repository, ask } = await reachForge(git);
  const fields = `pullRequest(number: ${number}) { url title state base: baseRefName branch: headRefName head: headRefOid
    headRepository { name owner { login } } }`;
  const { pullRequest } = await ask<{ pullRequest: RequestNode | null }>('Request', fields);
  const { state, headRepository, ...known } = found(pullRequest, `pull request #${number} in ${fullName(repository)}`);
  if (state !== 'OPEN') throw new Refusal(`Pull request #${number} is ${state.toLowerCase()}.`);
  const { name, owner } = found(headRepository, `repository with the branch of #${number}`);

  const base = { remote, branch: known.base };
  const source = { ...repository, owner: owner.login, name };
  const head = { remote: await remoteFor(git, source, { remote, repository }, known.branch), branch: known.branch };
  for (const one of [base, head])
    await fetchBranch(git, one).catch(because(`${trackingName(one)} could not be fetched.`));
  request.branch = await localBranchFor(git, head, source.owner, known.head);
  request.base ??= (await git.tipOf(`refs/heads/${base.branch}`)) ? base.branch : trackingName(base);
  request.name ??= nameFromPrompt(known.title) ?? `#${number}`;
  onCreated.push((session) => updateLink(session, { request: unreadRequest({ ...known, number }) }));
}

/** The remote of a repository. A fork that has none gets one, for this branch alone and by the base's protocol. */
async function remoteFor(
  git: UserGit,
  wanted: Repository,
  base: { remote: string; repository: Repository },
  branch: string,
) {
  const remotes = await listRemotes(git);
  for (const remote of [base.remote, ...remotes]) {
    const repository = await repositoryOfRemote(git, remote);
    if (repository && fullName(repository).toLowerCase() === fullName(wanted).toLowerCase()) return remote;
  }
  const [address = ''] = await addressesOf(git, base.remote);
  const start = address.slice(0, address.lastIndexOf(`${base.repository.owner}/${base.repository.name}`));
  const remote = firstFree(wanted.owner, (name) => remotes.includes(name));
  await git.run([
    'remote',
    'add',
    '--no-tags',
    '-t',
    branch,
    '--',
    remote,
    `${start}${wanted.owner}/${wanted.name}.git`,
  ]);
  return remote;
}

/** A fork's branch often has a name, such as `main`, that a local branch has for something else. */
async function localBranchFor(git: UserGit, head: RemoteBranch, owner: string, commit: string) {
  for (const local of [head.branch, `${owner}-${head.branch}`]) {
    const tip = await git.tipOf(`refs/heads/${local}`);
    const upstream = tip && (await upstreamOf(git, local));
    if (upstream && trackingName(upstream) === trackingName(head)) return local;
    if (tip) continue;
    await git.run([
      'branch',
      '--no-track',
      '--',
      local,
      (await git.tipOf(`refs/remotes/${trackingName(head)}`)) ?? commit,
    ]);
    await follow(git, local, head);
    // Git would otherwise refuse a plain push to a branch of another name.
    if (local !== head.branch && head.remote === owner)
      await git.run(['config', '--add', `remote.${owner}.push`, `refs/heads/${local}:refs/heads/${head.branch}`]);
    return local;
  }
  throw new Refusal(`Your branches ${head.branch} and ${owner}-${head.branch} hold other work. Rename one first.`);
}
