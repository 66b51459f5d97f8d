import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import { refText, textUpTo } from './limits';
import type { QueuedPrompt } from './workspace';
import { count } from './words';

const NOT_A_NUMBER = 'A pull request or an issue is named by its number.';
export const itemNumber = z
  .int(NOT_A_NUMBER)
  .positive(NOT_A_NUMBER)
  .max(2 ** 31 - 1, NOT_A_NUMBER);

const mergeMethod = z.enum(['squash', 'merge', 'rebase']);
export type MergeMethod = z.infer<typeof mergeMethod>;

/** GitHub's limits, less room for what Turnwise adds to the description. */
export const requestText = z.object({
  title: textUpTo(256, 'A title').regex(/\S/, 'The title is empty.'),
  body: textUpTo(60_000, 'A description'),
});
export type RequestText = z.infer<typeof requestText>;

export interface ForgeCheck {
  /** Differs for each run. */
  id: string;
  name: string;
  state: 'passed' | 'failed' | 'pending' | 'skipped';
  url: string | null;
}

export interface ForgeReview {
  id: string;
  author: string;
  verdict: 'approved' | 'changes-requested';
  /** The start of what they wrote with it. */
  summary: string;
}

/** A session's pull request, as the forge last described it. */
export interface PullRequest {
  number: number;
  url: string;
  title: string;
  state: 'open' | 'draft' | 'merged' | 'closed';
  base: string;
  branch: string;
  /** The branch's newest commit on the forge. */
  head: string;
  /** The session's branch lacks `head`, as after somebody else's push. */
  isAhead: boolean;
  /** The commit of the base that merged it. */
  mergedAs: string | null;
  conflicts: boolean;
  checks: ForgeCheck[];
  /** Each reviewer's last verdict. */
  reviews: ForgeReview[];
  openThreads: number;
  /** The ways of merging that the repository allows. */
  methods: MergeMethod[];
  /** Null until the forge has answered. */
  checkedAt: number | null;
  /** Why the last question to the forge failed, so that the rest may be out of date. */
  problem: string | null;
}

export const isUnmerged = ({ state }: Pick<PullRequest, 'state'>) => state === 'open' || state === 'draft';

/** What keeps an open request from being merged, worst first. `id` stands for one event. */
export function troublesOf(request: PullRequest | null): { id: string; text: string }[] {
  if (!request || !isUnmerged(request)) return [];
  const failed = request.checks.filter(({ state }) => state === 'failed');
  const asked = request.reviews.filter(({ verdict }) => verdict === 'changes-requested');
  return [
    ...(request.conflicts ? [{ id: `conflict ${request.head}`, text: `conflicts with ${request.base}` }] : []),
    ...failed.map(({ id }) => ({ id, text: `${count(failed.length, 'CI check')} failed` })),
    ...asked.map(({ id }) => ({ id, text: 'changes requested' })),
  ];
}

/** The request's state in a few words. */
export function requestStatus(request: PullRequest): string {
  if (!isUnmerged(request)) return request.state;
  const [trouble] = troublesOf(request);
  if (trouble) return trouble.text;
  if (request.checks.some(({ state }) => state === 'pending')) return 'checks running';
  if (request.state === 'draft') return 'draft';
  if (request.reviews.length > 0) return 'approved';
  return request.checks.some(({ state }) => state === 'passed') ? 'checks passed' : 'open';
}

/** Something that a session can start from. */
export type StartingPoint =
  | { kind: 'branch'; name: string; remote: boolean; subject: string }
  | { kind: 'pr' | 'issue'; number: number; title: string; author: string };

export interface StartingPoints {
  items: StartingPoint[];
  /** Why the list may lack something. */
  problem: string | null;
}

const project = z.object({ projectId: z.string() });
const session = z.object({ sessionId: z.string() });

export const forgeContract = {
  /** Local and remote branches, the most recently changed first. */
  branches: oc.input(project.extend({ fetch: z.boolean() })).output(type<StartingPoints>()),
  /** Open pull requests and issues, the most recently changed first. */
  items: oc.input(project).output(type<StartingPoints>()),
  /** An issue's title, and a first prompt drafted from its text. */
  issue: oc.input(project.extend({ number: itemNumber })).output(type<{ title: string; prompt: string }>()),
  /** Asks the forge now. A session with no request gets the one that its pushed branch has. */
  refresh: oc.input(session).output(type<PullRequest | null>()),
  /** Queues a prompt with a failed check's log. */
  sendLog: oc.input(session.extend({ checkId: z.string() })).output(type<QueuedPrompt>()),
  /** `head` is the commit that the user saw. The forge refuses if the branch has gone on since. */
  merge: oc.input(session.extend({ method: mergeMethod, head: refText.regex(/^\w+$/) })).output(type<PullRequest>()),
};
