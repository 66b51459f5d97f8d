// Reads pull requests through GitHub's GraphQL API.
import type { ForgeCheck, ForgeReview, MergeMethod, PullRequest } from '../../../shared/forge';
import { shortened } from '../../../shared/words';
import { allNodes, found, fullName, PAGE_INFO, type Gh, type Page, type Repository } from './gh';

const MOST_NODES = 2000;

type Author = { login: string } | null;

type CheckNode =
  | { id: string; name: string; status: string; conclusion: string | null; detailsUrl: string | null }
  | { id: string; context: string; state: string; targetUrl: string | null };

interface CommentNode {
  id: string;
  body: string;
  author: Author;
}

interface ThreadNode {
  isResolved: boolean;
  path: string;
  diffSide: 'LEFT' | 'RIGHT';
  originalLine: number | null;
  originalStartLine: number | null;
  comments: { nodes: (CommentNode & { state: string; diffHunk: string })[] };
}

interface RequestNode {
  number: number;
  url: string;
  title: string;
  state: 'OPEN' | 'MERGED' | 'CLOSED';
  isDraft: boolean;
  mergeable: string;
  baseRefName: string;
  headRefName: string;
  headRefOid: string;
  mergeCommit: { oid: string } | null;
  statusCheckRollup: { contexts: Page<CheckNode> } | null;
  reviews: Page<CommentNode & { state: string }>;
  reviewThreads: Page<ThreadNode>;
}

/** Each list that can run to several pages, as a part of the query. */
const LISTS = {
  checks: (after: string) => `statusCheckRollup { contexts(first: 100${after}) { ${PAGE_INFO} nodes {
    ... on CheckRun { id name status conclusion detailsUrl }
    ... on StatusContext { id context state targetUrl } } } }`,
  reviews: (after: string) => `reviews(first: 100${after}) { ${PAGE_INFO} nodes { id body state author { login } } }`,
  threads: (after: string) => `reviewThreads(first: 50${after}) { ${PAGE_INFO} nodes {
    isResolved path diffSide originalLine originalStartLine
    comments(first: 100) { nodes { id body state diffHunk author { login } } } } }`,
};

const FIELDS = `number url title state isDraft mergeable baseRefName headRefName headRefOid mergeCommit { oid }
  ${Object.values(LISTS)
    .map((list) => list(''))
    .join(' ')}`;

const METHODS: Record<MergeMethod, string> = {
  squash: 'squashMergeAllowed',
  merge: 'mergeCommitAllowed',
  rebase: 'rebaseMergeAllowed',
};

/** What somebody wrote in a review. One that is on no lines has an empty `path`. */
export interface ReviewComment {
  id: string;
  author: string;
  text: string;
  path: string;
  side: 'before' | 'after';
  /** The last line that it is on, in the version that its author saw, and the text of all of them. */
  endLine: number;
  lines: string[];
  resolved: boolean;
}

export interface ReadRequest {
  request: PullRequest;
  comments: ReviewComment[];
}

/** Asks about all of `numbers` in one query. A request that does not exist is not in the answer. */
export async function readRequests(gh: Gh, repository: Repository, numbers: number[]) {
  const requests = numbers.map((number) => `pr${number}: pullRequest(number: ${number}) { ...request }`);
  const query = `query Requests($owner: String!, $name: String!) { repository(owner: $owner, name: $name) {
    ${Object.values(METHODS).join(' ')} ${requests.join(' ')} } } fragment request on PullRequest { ${FIELDS} }`;
  const answer = await gh.query<{ repository: Record<string, unknown> | null }>(repository, query);
  const fields = found(answer.repository, `repository ${fullName(repository)}`);
  const methods = (Object.keys(METHODS) as MergeMethod[]).filter((method) => fields[METHODS[method]]);
  const read = new Map<number, ReadRequest>();
  for (const number of numbers) {
    const node = fields[`pr${number}`] as RequestNode | null;
    if (node) read.set(number, await readRequest(gh, repository, node, methods));
  }
  return read;
}

async function readRequest(gh: Gh, repository: Repository, node: RequestNode, methods: MergeMethod[]) {
  const { number, url, title } = node;
  const whole = <Node>(list: keyof typeof LISTS, pageOf: (node: RequestNode) => Page<Node> | undefined) => {
    const query = `query Page($owner: String!, $name: String!, $after: String!) { repository(owner: $owner, name: $name) {
      pullRequest(number: ${number}) { ${LISTS[list](', after: $after')} } } }`;
    const next = async (after: string) => {
      const answer = await gh.query<{ repository: { pullRequest: RequestNode } }>(repository, query, { after });
      return found(pageOf(answer.repository.pullRequest), `more ${list}`);
    };
    const first = pageOf(node);
    return first ? allNodes(first, next, MOST_NODES) : [];
  };
  const checks = await whole('checks', (one) => one.statusCheckRollup?.contexts);
  // Only its author sees a review that is still pending.
  const reviews = (await whole('reviews', (one) => one.reviews)).filter(({ state }) => state !== 'PENDING');
  const threads = await whole('threads', (one) => one.reviewThreads);
  const request: PullRequest = {
    number,
    url,
    title,
    state: node.state === 'OPEN' ? (node.isDraft ? 'draft' : 'open') : node.state === 'MERGED' ? 'merged' : 'closed',
    base: node.baseRefName,
    branch: node.headRefName,
    head: node.headRefOid,
    isAhead: false,
    mergedAs: node.mergeCommit?.oid ?? null,
    conflicts: node.mergeable === 'CONFLICTING',
    checks: checks.map(checkOf),
    reviews: verdictsOf(reviews),
    openThreads: threads.filter(({ isResolved }) => !isResolved).length,
    methods,
    checkedAt: Date.now(),
    problem: null,
  };
  const general = { path: '', side: 'after' as const, endLine: 0, lines: [] };
  const summaries = reviews.map((review) => ({
    ...saidIn(review),
    ...general,
    resolved: review.state === 'DISMISSED',
  }));
  return { request, comments: [...summaries, ...threads.flatMap(commentsOf)].filter(({ text }) => text.trim()) };
}

const CHECK_STATES: Record<string, ForgeCheck['state']> = {
  SUCCESS: 'passed',
  NEUTRAL: 'skipped',
  SKIPPED: 'skipped',
  STALE: 'skipped',
  PENDING: 'pending',
  EXPECTED: 'pending',
};

function checkOf(node: CheckNode): ForgeCheck {
  const [name, state, url] =
    'context' in node
      ? [node.context, node.state, node.targetUrl]
      : [node.name, (node.status === 'COMPLETED' && node.conclusion) || 'PENDING', node.detailsUrl];
  // Any program that reports a check chooses its address.
  return {
    id: node.id,
    name,
    state: CHECK_STATES[state] ?? 'failed',
    url: url && /^https?:\/\//.test(url) ? url : null,
  };
}

/** A deleted account has no name. */
const saidIn = ({ id, body, author }: CommentNode) => ({ id, text: body, author: author?.login ?? 'ghost' });

function verdictsOf(reviews: (CommentNode & { state: string })[]): ForgeReview[] {
  const last = new Map(reviews.filter(({ state }) => state !== 'COMMENTED').map((one) => [saidIn(one).author, one]));
  return [...last].flatMap(([author, { id, state, body }]) =>
    state === 'DISMISSED'
      ? []
      : {
          id,
          author,
          verdict: state === 'APPROVED' ? 'approved' : 'changes-requested',
          summary: shortened(body.trim(), 200),
        },
  );
}

/** A comment's hunk ends at the last line that it is on. */
function commentsOf({ path, diffSide, originalLine, originalStartLine, isResolved, comments }: ThreadNode) {
  const side = diffSide === 'LEFT' ? 'before' : 'after';
  const hunk = comments.nodes[0]?.diffHunk.split(/\r?\n/) ?? [];
  const ofSide = hunk.filter((line) => line.startsWith(' ') || line.startsWith(side === 'before' ? '-' : '+'));
  const endLine = originalLine ?? 0;
  const lines = endLine ? ofSide.slice((originalStartLine ?? endLine) - endLine - 1).map((line) => line.slice(1)) : [];
  return comments.nodes
    .filter(({ state }) => state !== 'PENDING')
    .map((comment): ReviewComment => ({ ...saidIn(comment), path, side, endLine, lines, resolved: isResolved }));
}
