import type { PullRequest, RequestText } from '../../../shared/forge';
import { messageOf } from '../../base/refusal';
import { listRemotes, trackingRef, upstreamOf, type RemoteBranch, type UserGit } from '../../git';
import { Failure } from '../../process';
import type { Session } from '../../sessions';
import { compareLink } from './addresses';
import { found, fullName, Gh } from './gh';
import { addressesOf, findProjectRepository, parseRequestUrl, repositoryOfRemote } from './repositories';
import { linkOf, updateLink } from './rows';

interface NewRequest extends RequestText {
  /** What Turnwise adds below the description. */
  footer: string;
  base: RemoteBranch;
  head: RemoteBranch;
  commit: string;
}

/** `url` is the request's, or else that of the page that opens one. */
export type Opened = { opened: boolean; url: string | null; note?: string };

/** A request of which only the address is sure, until the forge is asked. */
export const unreadRequest = (known: Pick<PullRequest, 'url' | 'number' | 'title' | 'base' | 'branch' | 'head'>) =>
  ({
    ...known,
    state: 'open',
    isAhead: false,
    mergedAs: null,
    conflicts: false,
    checks: [],
    reviews: [],
    openThreads: 0,
    methods: [],
    checkedAt: null,
    problem: null,
  }) satisfies PullRequest;

/** The line that has the forge close the session's issue when the request is merged. */
export async function closingLine(session: Session, git: UserGit, baseRemote: string): Promise<string> {
  const { issue } = linkOf(session);
  if (!issue) return '';
  const { owner, name } = issue.repository;
  const target = await repositoryOfRemote(git, baseRemote);
  return `Closes ${target?.owner === owner && target.name === name ? '' : `${owner}/${name}`}#${issue.number}`;
}

/** The work is pushed by now, so whatever goes wrong is only a note. The text is kept for another try. */
export async function openRequest(
  session: Session,
  git: UserGit,
  request: NewRequest,
  signal?: AbortSignal,
): Promise<Opened> {
  const { title, body, footer, base, head, commit } = request;
  updateLink(session, { unsent: { title, body } });
  const [target, source] = await Promise.all([base, head].map(({ remote }) => repositoryOfRemote(git, remote)));
  const headName = target && source && source.owner !== target.owner ? `${source.owner}:${head.branch}` : head.branch;
  const failed = async (note: string): Promise<Opened> => {
    const [address] = await addressesOf(git, base.remote);
    return { opened: false, url: address ? compareLink(address, base.branch, headName) : null, note };
  };
  if (signal?.aborted) return failed('It was cancelled only after the push, so no pull request was opened.');

  let said: string;
  try {
    const where = [...(target ? ['--repo', fullName(target)] : []), '--base', base.branch, '--head', headName];
    const args = ['pr', 'create', ...where, '--title', title, '--body', [body, footer].filter(Boolean).join('\n\n')];
    said = (await (await Gh.find(git)).run(args)).text;
  } catch (error) {
    if (!(error instanceof Failure)) return failed(`No pull request was opened. ${messageOf(error)}`);
    said = error.output;
    if (!said.includes('already exists')) return failed(`gh could not open a pull request: ${said}`);
  }
  const url = said.match(/https?:\/\/\S+/g)?.at(-1) ?? null;
  const number = url && parseRequestUrl(url)?.number;
  const known = number && unreadRequest({ url, number, title, base: base.branch, branch: head.branch, head: commit });
  updateLink(session, { unsent: null, ...(known && { request: known }) });
  return { opened: true, url };
}

const OF_BRANCH = `query OfBranch($owner: String!, $name: String!, $branch: String!) { repository(owner: $owner, name: $name) {
  pullRequests(headRefName: $branch, states: OPEN, first: 100) { nodes {
    url number title base: baseRefName head: headRefOid headRepositoryOwner { login } } } } }`;

type Listed = Pick<PullRequest, 'url' | 'number' | 'title' | 'base' | 'head'> & {
  headRepositoryOwner: { login: string } | null;
};

/** Looks for an open request of the session's pushed branch, such as one that its agent or a browser opened. Says whether there is one. */
export async function findRequest(session: Session, git: UserGit, signal?: AbortSignal): Promise<boolean> {
  const { branch: local } = session.row;
  if (!local) return false;
  const upstream = await upstreamOf(git, local);
  const places = upstream ? [upstream] : (await listRemotes(git)).map((remote) => ({ remote, branch: local }));
  for (const place of places) {
    if (!(await git.tipOf(trackingRef(place)))) continue;
    const [gh, { repository }] = [await Gh.find(git, signal), await findProjectRepository(git)];
    await gh.requireLogin(repository);
    const { branch } = place;
    const answer = await gh.query<{ repository: { pullRequests: { nodes: Listed[] } } | null }>(repository, OF_BRANCH, {
      branch,
    });
    const owner = (await repositoryOfRemote(git, place.remote))?.owner.toLowerCase();
    const { nodes } = found(answer.repository, `repository ${fullName(repository)}`).pullRequests;
    for (const { headRepositoryOwner, ...known } of nodes) {
      if (headRepositoryOwner?.login.toLowerCase() !== owner) continue;
      updateLink(session, { request: unreadRequest({ ...known, branch }), unsent: null });
      return true;
    }
  }
  return false;
}
