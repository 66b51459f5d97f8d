// What the stand-in for GitHub knows. Its objects answer GraphQL's fields by their names.
import path from 'node:path';
import { git } from '../repository';

interface PageArguments {
  first?: number;
  last?: number;
  after?: string;
}

/** GitHub refuses a list that is asked for with no size, or with more than 100. */
function page<Node>(all: Node[], { first, last, after }: PageArguments) {
  const size = first ?? last;
  if (!size || size > 100) throw new Error('You must provide a `first` or `last` value between 1 and 100.');
  const start = last ? Math.max(0, all.length - last) : Number(after ?? 0);
  const nodes = all.slice(start, start + size);
  const pageInfo = { hasNextPage: start + size < all.length, endCursor: String(start + nodes.length) };
  return { nodes, pageInfo, totalCount: all.length };
}

const user = (login: string) => ({ __typename: 'User', id: `U_${login}`, login });

export class NotFound extends Error {}

function one<Item>(item: Item | undefined, what: string): Item {
  if (!item) throw new NotFound(`Could not resolve to ${what}.`);
  return item;
}

let lastId = 1000;

export class Check {
  readonly __typename = 'CheckRun';
  readonly databaseId = ++lastId;
  readonly id = `CR_${this.databaseId}`;
  readonly status: string;
  readonly detailsUrl = `https://github.com/runs/${this.databaseId}`;
  readonly checkSuite = { app: { slug: 'github-actions' } };

  constructor(
    readonly commit: string,
    readonly name: string,
    readonly conclusion: 'SUCCESS' | 'FAILURE' | null,
    readonly log: string,
  ) {
    this.status = conclusion ? 'COMPLETED' : 'IN_PROGRESS';
  }
}

type Verdict = 'APPROVED' | 'CHANGES_REQUESTED' | 'COMMENTED';

export class PullRequest {
  readonly __typename = 'PullRequest';
  readonly id = `PR_${++lastId}`;
  readonly isDraft = false;
  readonly isInMergeQueue = false;
  readonly isMergeQueueEnabled = false;
  readonly author = user('dev');
  state: 'OPEN' | 'MERGED' | 'CLOSED' = 'OPEN';
  mergeCommit: { oid: string } | null = null;
  readonly checks: Check[] = [];
  readonly #reviews: object[] = [];
  readonly #threads: { isResolved: boolean }[] = [];
  #head = '';

  constructor(
    readonly repository: Repository,
    readonly number: number,
    readonly title: string,
    readonly body: string,
    readonly baseRefName: string,
    readonly headRepository: Repository,
    readonly headRefName: string,
  ) {}

  get url() {
    return `${this.repository.url}/pull/${this.number}`;
  }
  get headRepositoryOwner() {
    return this.headRepository.owner;
  }
  get isCrossRepository() {
    return this.headRepository !== this.repository;
  }

  /** As on GitHub, the base repository has the commits of a fork's request too. */
  get headRefOid() {
    if (this.state !== 'OPEN') return this.#head;
    const ref = `refs/pull/${this.number}/head`;
    this.repository.git('fetch', '--quiet', this.headRepository.folder, `+refs/heads/${this.headRefName}:${ref}`);
    return (this.#head = this.repository.git('rev-parse', ref));
  }

  get mergeable() {
    return this.#mergedTree() ? 'MERGEABLE' : 'CONFLICTING';
  }
  get mergeStateStatus() {
    return this.#mergedTree() ? 'CLEAN' : 'DIRTY';
  }

  get statusCheckRollup() {
    const oid = this.headRefOid;
    const checks = this.checks.filter(({ commit }) => commit === oid);
    return checks.length > 0 ? { contexts: (args: PageArguments) => page(checks, args) } : null;
  }

  commits = (args: PageArguments) => page([{ commit: { oid: this.headRefOid } }], args);
  reviews = (args: PageArguments) => page(this.#reviews, args);
  reviewThreads = (args: PageArguments) => page(this.#threads, args);

  report(name: string, conclusion: Check['conclusion'], log = '', commit = this.headRefOid): void {
    this.checks.push(new Check(commit, name, conclusion, log));
  }

  review(login: string, state: Verdict, body = ''): void {
    this.#reviews.push({ id: `PRR_${++lastId}`, author: user(login), state, body });
  }

  /** On a line that the request adds. Its hunk ends at that line. */
  comment(login: string, file: string, line: number, body: string) {
    const lines = this.repository.git('show', `${this.headRefOid}:${file}`).split('\n').slice(0, line);
    const diffHunk = [`@@ -0,0 +1,${line} @@`, ...lines.map((text) => `+${text}`)].join('\n');
    const comments = [{ id: `PRRC_${++lastId}`, author: user(login), state: 'SUBMITTED', body, diffHunk }];
    const place = { path: file, diffSide: 'RIGHT', originalLine: line, originalStartLine: null };
    const edit = (text: string) => void (comments[0]!.body = text);
    const thread = { ...place, isResolved: false, edit, comments: (args: PageArguments) => page(comments, args) };
    this.#threads.push(thread);
    return thread;
  }

  /** Closes the issues that the description names, and deletes the branch. */
  merge(method: 'SQUASH' | 'MERGE' = 'SQUASH'): void {
    const [tree, head] = [this.#mergedTree(), this.headRefOid];
    if (!tree) throw new Error('Pull Request is not mergeable');
    const parents = [this.baseRefName, ...(method === 'MERGE' ? [head] : [])].flatMap((parent) => ['-p', parent]);
    const oid = this.repository.git('commit-tree', ...parents, '-m', `${this.title} (#${this.number})`, tree);
    this.repository.git('update-ref', `refs/heads/${this.baseRefName}`, oid);
    [this.state, this.mergeCommit] = ['MERGED', { oid }];
    this.headRepository.git('update-ref', '-d', `refs/heads/${this.headRefName}`);
    for (const [, number] of this.body.matchAll(/closes #(\d+)/gi))
      this.repository.issue({ number: Number(number) }).state = 'CLOSED';
  }

  #mergedTree() {
    try {
      return this.repository.git('merge-tree', '--write-tree', this.baseRefName, this.headRefOid);
    } catch {
      return null;
    }
  }
}

interface ListArguments extends PageArguments {
  states?: string[];
  headRefName?: string;
}

/** A real bare repository, with its issues and pull requests. */
export class Repository {
  readonly id = `R_${++lastId}`;
  readonly databaseId = lastId;
  readonly owner: ReturnType<typeof user>;
  readonly folder: string;
  readonly defaultBranchRef = { name: 'main' };
  readonly viewerPermission = 'WRITE';
  readonly hasIssuesEnabled = true;
  readonly hasWikiEnabled = false;
  readonly isPrivate = false;
  readonly squashMergeAllowed = true;
  readonly mergeCommitAllowed = true;
  readonly rebaseMergeAllowed = false;
  readonly requests: PullRequest[] = [];
  readonly #issues: { number: number; title: string; body: string; url: string; state: string; author: object }[] = [];

  constructor(
    root: string,
    login: string,
    readonly name: string,
    source: string,
  ) {
    this.owner = user(login);
    this.folder = path.join(root, login, `${name}.git`);
    git(root, 'clone', '--quiet', '--bare', source, this.folder);
  }

  get url() {
    return `https://github.com/${this.owner.login}/${this.name}`;
  }

  get sshUrl() {
    return `git@github.com:${this.owner.login}/${this.name}.git`;
  }

  git = (...args: string[]) => git(this.folder, ...args);

  issue = ({ number }: { number: number }) =>
    one(
      this.#issues.find((issue) => issue.number === number),
      `an Issue with the number of ${number}`,
    );
  pullRequest = ({ number }: { number: number }) =>
    one(
      this.requests.find((request) => request.number === number),
      `a PullRequest with the number of ${number}`,
    );
  issues = ({ states, ...args }: ListArguments) =>
    page(this.#issues.filter(({ state }) => states?.includes(state) ?? true).toReversed(), args);
  pullRequests = ({ states, headRefName, ...args }: ListArguments) => {
    const fits = (request: PullRequest) =>
      (states?.includes(request.state) ?? true) && (headRefName ?? request.headRefName) === request.headRefName;
    return page(this.requests.filter(fits).toReversed(), args);
  };

  addIssue(title: string, body = ''): number {
    const number = this.#nextNumber();
    this.#issues.push({
      number,
      title,
      body,
      url: `${this.url}/issues/${number}`,
      state: 'OPEN',
      author: user('reporter'),
    });
    return number;
  }

  addRequest(title: string, from: Repository, branch: string, { body = '', base = 'main' } = {}): PullRequest {
    if (!from.git('for-each-ref', `refs/heads/${branch}`))
      throw new Error("Head sha can't be blank, Head ref must be a branch");
    const request = new PullRequest(this, this.#nextNumber(), title, body, base, from, branch);
    this.requests.push(request);
    return request;
  }

  #nextNumber() {
    return this.#issues.length + this.requests.length + 1;
  }
}
