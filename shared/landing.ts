import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { CloseResult } from './closing';
import { requestText, type RequestText } from './forge';
import { pathText, refText, textUpTo } from './limits';
import type { Conflict, ConflictedFile, FileChange } from './snapshots';
import { restoreChoices, turnKey, type TurnKey } from './turns';

const MAX_MESSAGE_LENGTH = 100_000;

const landingMode = z.enum(['squash', 'merge', 'commits', 'pr']);
export type LandingMode = z.infer<typeof landingMode>;

/** The commits of a pull request: the session's own and one for the rest, one for all, or one a turn. */
const requestCommits = z.enum(['keep', 'squash', 'turns']);
export type RequestCommits = z.infer<typeof requestCommits>;

/** A way to land, which the dialog remembers for each project. */
export const landingWay = z.object({ mode: landingMode, history: requestCommits });
export type LandingWay = z.infer<typeof landingWay>;

export type LandedFile = Omit<FileChange, 'before' | 'after'>;

export interface PlannedCommit {
  /** Names it in `messages`. */
  key: string;
  /** Null for work outside a turn. */
  turn: TurnKey | null;
  message: string;
}

/** Why something that the session holds does not land. */
export const LEFT_OUT_KINDS = {
  ignored: 'ignored by git',
  'build-output': 'ignored, and looks like build output',
  'once-ignored': 'ignored before or elsewhere, and not added since',
  submodule: 'not committed in its submodule',
  'submodule-commits': 'a stash or unpushed commits of a submodule',
  'nested-commits': 'a stash or other branches of the repository in there',
  staged: 'staged, and changed or deleted since',
  hidden: 'marked skip-worktree or assume-unchanged',
  repository: 'a worktree or repository of its own',
  unread: 'passed over by git add',
  'not-on-branch': "in the last snapshot, but not on the session's branch",
  'taken-off': 'landed, and reverted there since',
  'empty-folder': 'an empty folder',
  permissions: 'its permissions',
  attributes: 'its attributes, ACL or owner',
  'hard-link': 'its hard link',
  'extra-folder': 'in an extra folder',
  branch: 'commits on another branch',
  detached: 'commits on no branch',
  stash: 'in the stash',
};

export interface LeftOut {
  kind: keyof typeof LEFT_OUT_KINDS;
  /** A path, a folder's with a closing slash. For the last three kinds, a name that git knows. */
  name: string;
}

/** A commit that is not the session's, and the files in which all or some of it would be taken back. */
export interface Revert {
  commit: string;
  author: string;
  subject: string;
  files: string[];
}

/** Why a commit of the base that the session builds on needs the user's word. */
export const OUTSIDE_REASONS = { dropped: 'dropped from the base', unpushed: 'not pushed' };

/** A commit in the session's history that is not its work, and that the base has dropped or has not pushed. */
export interface OutsideCommit extends Omit<Revert, 'files'> {
  reason: keyof typeof OUTSIDE_REASONS;
  /** Whether its changes are in the plan: by request, or because the work cannot land without them. */
  lands: boolean;
}

/** A file in one of a landing's commits, with content that was only in the ignored file `from`. */
export interface Unignored {
  path: string;
  /** Null for an archive that could not be searched. */
  from: string | null;
  /** Of a key or a password. */
  line?: number;
}

export const unignoredText = ({ path, from, line }: Unignored) =>
  `${path}${line ? `:${line}` : ''} (${from === null ? 'an archive that could not be searched' : `from ${from}`})`;

export interface LandingPlan {
  /** Differs between plans that land different things. */
  digest: string;
  mode: LandingMode;
  into: string;
  /** The turns that are neither undone nor landed. */
  turns: TurnKey[];
  /** Drafted from their prompts. */
  message: string;
  /** What the branch gains. */
  files: LandedFile[];
  /** The session's files that were not chosen, or only in part, and stay in it. */
  unselected: LandedFile[];
  /** All that can be chosen. `from` says where a turn was brought over from. */
  choices: { files: LandedFile[]; turns: { n: TurnKey; subject: string; from?: string }[] };
  /** The session's own commits that a pull request takes as they are, oldest first. */
  kept: { commit: string; subject: string }[];
  /** The commits that are made, apart from a merge. With neither these nor `kept`, one is made with `message`. */
  commits: PlannedCommit[];
  /** Set if a pull request is to be opened. `footer` goes below the description. */
  request: (RequestText & { footer: string }) | null;
  /** Set if the session lacks commits of the branch that it lands on, and can be updated from it. */
  behind: { branch: string; commits: number } | null;
  conflicts: string[];
  /** Where `pr` pushes. `again` is set if that branch is already there. */
  push: { remote: string; branch: string; again: boolean } | null;
  /** What the session holds and the branch will still lack. Only with none does `nothing` mean that it has all. */
  leftOut: LeftOut[];
  /** Other people's work that this takes back. It lands only with `allowRevert`. */
  reverts: Revert[];
  /** A plan in which any of these lands needs `includeOutside`. */
  outside: OutsideCommit[];
  /**
   * The files with changes that were uncommitted in the user's checkout before the session began there. `lands` says that
   * those are in the plan, by request or because the work builds on them, which needs `includeUncommitted`.
   */
  uncommitted: { path: string; lands: boolean }[];
  /** These land only with `allowUnignored`. */
  unignored: Unignored[];
  notes: string[];
  /** Checks that fail, are stale or have not run. They do not stop a landing. */
  warnings: string[];
}

export interface Landing {
  /** Numbered from 1 in its session. */
  n: number;
  mode: LandingMode;
  /** The base branch. */
  branch: string;
  at: number;
  /** The newest commit that it made, and that commit's subject. */
  head: string;
  subject: string;
  /** For `pr`: the branch that was pushed, and its pull request or else the page that opens one. */
  pushed: { remote: string; branch: string; url: string | null; opened: boolean } | null;
  undone: boolean;
}

/** A session's newest landing. `turnsSince` counts the later turns that have changed files. */
export interface LastLanding extends Pick<Landing, 'mode' | 'branch' | 'at' | 'pushed'> {
  turnsSince: number;
  /** Its local branch has since been reset, or has reverted it. */
  lost: boolean;
  /** Some of the work that the session had by then was not chosen. */
  partial: boolean;
}

/** The words for a session's last landing. */
export const landedText = ({ lost, branch, pushed, partial }: LastLanding) =>
  lost ? `no longer on ${branch}` : `${pushed ? 'pushed' : 'landed'}${partial ? ' in part' : ''}`;

/** The branches whose work a landing could take back. */
export const holdersOf = ({ into, push }: Pick<LandingPlan, 'into' | 'push'>) =>
  push?.again ? `${push.remote}/${push.branch} or ${into}` : into;

/** What a read-only agent has written for a plan. `messages` goes by the keys of its commits. */
export interface WrittenMessages {
  message: string;
  messages: Record<string, string>;
  request: RequestText | null;
}

/** `output` is what git, a hook or the remote said. */
export interface Refused {
  status: 'refused';
  reason: string;
  output: string;
}

export type LandResult =
  /** Nothing has landed. With `changed` the plan is not the one that was shown. The last four need the user's word. */
  | {
      status: 'preview' | 'nothing' | 'conflict' | 'changed' | 'reverts' | 'outside' | 'uncommitted' | 'unignored';
      plan: LandingPlan;
    }
  | { status: 'done'; plan: LandingPlan; landing: Landing }
  /** An update from the base left conflicts in these files. */
  | { status: 'unresolved'; into: string; files: string[] }
  | { status: 'needs-branch'; reason: string }
  | (Refused & { into?: string; plan?: LandingPlan });

export type UpdateResult =
  /** With `conflict` nothing was changed. With `marked` the conflicts are in the worktree. */
  | {
      status: 'preview' | 'done' | 'nothing' | 'conflict' | 'marked';
      from: string;
      files: LandedFile[];
      conflicts: string[];
      /** With `withTexts`, what the conflict view shows. `current` is the session's side. */
      details?: { conflicts: Conflict[]; texts: ConflictedFile[] };
      /** Why the conflicts cannot be left marked in the files, if they cannot. */
      noMarkers?: string;
    }
  | Refused;

export type UndoLandingResult =
  /** `reset` moves the branch back. `revert` adds a commit, since the branch has gone on or others hold the landing. */
  { status: 'preview' | 'done'; how: 'reset' | 'revert'; landing: Landing; files: LandedFile[] } | Refused;

const message = textUpTo(MAX_MESSAGE_LENGTH, 'A commit message').regex(/\S/, 'The commit message is empty.');
const branch = refText.regex(/^[^-]/, 'That is not the name of a branch.');
const session = z.object({ sessionId: z.string() });
const action = session.extend({ dryRun: z.boolean().default(false) });

const landRequest = action.extend({
  mode: landingMode.default('squash'),
  history: requestCommits.default('keep'),
  /** Only these files and folders, from the top of the worktree, or only these turns. */
  only: z.array(pathText).optional(),
  turns: z.array(turnKey).optional(),
  /** Whether a pull request first asks its remote for news. Only a preview can do without. */
  fetch: z.boolean().default(true),
  /** Default: that of `message`, or else drafted. */
  request: requestText.optional(),
  /** Default: where the session last landed, or else its base branch. */
  into: branch.optional(),
  message: message.optional(),
  /** Messages for planned commits, by their keys. */
  messages: z.record(z.string(), message).default({}),
  /** The user's word that the plan's `reverts` are meant. */
  allowRevert: z.boolean().default(false),
  /** The user's word that the plan's `outside` commits are to land too. */
  includeOutside: z.boolean().default(false),
  /** The user's word that the plan's `uncommitted` changes are to land too. */
  includeUncommitted: z.boolean().default(false),
  /** The user's word that the plan's `unignored` files are no secrets. */
  allowUnignored: z.boolean().default(false),
  /** The digest of the plan that the user agreed to. */
  shown: z.string().optional(),
});
export type LandRequest = z.infer<typeof landRequest>;

const updateRequest = action.extend({
  from: branch.optional(),
  /** Takes the session's own branch on its remote in the place of the base. */
  pull: z.boolean().default(false),
  /** Takes the base as its remote has it, which is what a pull request goes by. */
  remoteBase: z.boolean().default(false),
  withTexts: z.boolean().default(false),
  /** Settles every conflict, by the ids in `details`. */
  resolutions: restoreChoices.shape.resolutions,
  /** Goes on despite conflicts, and leaves them marked in the files. */
  markers: z.boolean().default(false),
});
export type UpdateRequest = z.infer<typeof updateRequest>;

export const landingContract = {
  land: oc.input(landRequest).output(type<LandResult>()),
  /** Has a read-only agent write the messages for a plan, from its diff, the prompts and the repository's template. */
  write: oc.input(landRequest).output(type<WrittenMessages>()),
  /** Opens the pull request of a branch that is pushed already. */
  openRequest: oc.input(landRequest).output(type<{ opened: boolean; url: string | null; note?: string }>()),
  /** Closes the session and removes its worktree, and its branch too if the base has all of that. */
  finish: oc.input(session.extend({ force: z.boolean().default(false) })).output(type<CloseResult>()),
  /** Merges the base into the session's worktree. */
  update: oc.input(updateRequest).output(type<UpdateResult>()),
  /** Queues a prompt that asks the agent to resolve the conflicts that an update left. */
  askToResolve: oc.input(session),
  /** Takes back the session's last local landing. */
  undo: oc.input(action).output(type<UndoLandingResult>()),
  /** Looks whether the branches of closed sessions' landings still have them. Open sessions do so by themselves. */
  judgeClosed: oc,
  list: oc.input(session).output(type<Landing[]>()),
};
