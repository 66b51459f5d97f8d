import { z } from 'zod';
import type { Conflict, ConflictedFile, NotCovered, OtherChange, RestoreEffect, Source } from './snapshots';

export type Outcome = 'running' | 'done' | 'interrupted' | 'failed';

/** A turn's number, or what else changed a line. */
export type Author = number | 'outside' | 'restore';

export interface Tokens {
  /** Input tokens that were not read from a cache. */
  input: number;
  cached: number;
  output: number;
  /** In US dollars, and only where the agent itself reports it. */
  cost?: number;
}

/** A turn's place in the agent's own record of a conversation, by which a fork is cut. Only its adapter knows what `id` names. */
export interface Bookmark {
  conversation: string;
  id: string;
}

export interface Turn {
  n: number;
  /** Prompts that joined the turn while it ran follow the first, after a blank line. */
  prompt: string;
  /** The user's part of a prompt that Turnwise wrote or added to, which may be empty. Null if all of it is theirs. */
  ownWords: string | null;
  reply: string;
  startedBy: 'user' | 'agent';
  startedAt: number;
  endedAt: number | null;
  model: string | null;
  tokens: Tokens | null;
  outcome: Outcome;
  /** Why a turn failed, or what cut it short. */
  error: string | null;
  /** A snapshot could not be taken with the agent at rest, so the turn may hold too much or too little. */
  approximate: boolean;
  /** The turn's start and end were guessed from terminal activity. */
  estimated: boolean;
  files: string[];
  added: number;
  removed: number;
  otherChanges: OtherChange[];
  notCovered: NotCovered[];
  /** Its changes have been taken out of the folder, by restores or by hand. Later turns do not undo it. */
  undone: boolean;
  /** The files in which some of its changes are taken out, while others are left. */
  partlyUndone: string[];
  /** Snapshot ids. While the turn runs, `post` is the latest view of the folder. Null until taken. */
  pre: string | null;
  post: string | null;
}

/** Whether a turn shows that the model works, which a `!` shell command does not. An estimated turn has no record to ask. */
export const modelAnswered = (turn: Pick<Turn, 'prompt' | 'reply' | 'tokens' | 'estimated'>): boolean =>
  turn.estimated ? !turn.prompt.startsWith('!') : turn.reply !== '' || turn.tokens !== null;

const OUT_OF_VIEW = {
  deleted: 'deleted ignored files',
  'deleted-unread': 'deleted unrecorded files',
  changed: 'changed ignored files',
  'changed-unread': 'changed unrecorded files',
  'other-worktree': 'another worktree',
  'deleted-in-checkout': 'ignored files left the main checkout',
  'other-checkout': 'another checkout changed',
  'deleted-ref': 'a branch or stash went',
  'folder-permissions': 'changed folder permissions',
} as const;

const kindOf = ({ reason, notIgnored }: NotCovered) => (notIgnored ? `${reason}-unread` : reason);

/** What a turn did that its diff does not show, in a few words for each kind. */
export const outOfView = ({ notCovered }: Pick<Turn, 'notCovered'>) =>
  Object.entries(OUT_OF_VIEW).flatMap(([kind, words]) => (notCovered.some((one) => kindOf(one) === kind) ? words : []));

export const turnNumber = z.int().positive();

/** A turn of a session by its number, or as `r2` the turn that its restore 2 brought over. */
export const turnKey = z.union([turnNumber, z.templateLiteral(['r', z.int()])]);
export type TurnKey = z.infer<typeof turnKey>;

const count = z.int().nonnegative();

export const restoreRequest = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('undo'),
    turn: turnNumber,
    file: z.string().min(1).optional(),
    /** Of `file`, between the turn's two snapshots. */
    hunk: z.object({ oldStart: count, oldLines: count, newStart: count, newLines: count }).optional(),
    /** Later turns to undo with it, whole. */
    also: z.array(turnNumber).max(1000).optional(),
    /** Takes out, whole, whatever else builds on these turns and is no turn, such as the user's own edits. */
    outside: z.boolean().optional(),
  }),
  /** Puts an undone turn back. */
  z.object({ kind: z.literal('redo'), turn: turnNumber }),
  /** Brings over a turn of another session of the project, whose id is `from`. */
  z.object({ kind: z.literal('pick'), turn: turnNumber, from: z.string().max(100) }),
  z.object({ kind: z.literal('back'), turn: turnNumber, before: z.boolean() }),
  /** Reverses the given restore, by default the last one. */
  z.object({ kind: z.literal('oops'), restore: z.int().positive().optional() }),
]);
export type RestoreRequest = z.infer<typeof restoreRequest>;

/** All that decides a restore's result. */
export const restoreChoices = z.object({
  request: restoreRequest,
  /** Settles each conflict that has no resolution: for the later work, or by taking out what is in the way. */
  side: z.enum(['current', 'restored']).optional(),
  resolutions: z
    .record(z.string(), z.union([z.enum(['current', 'restored']), z.object({ text: z.string() })]))
    .default({}),
});
export type RestoreChoices = z.infer<typeof restoreChoices>;

/** The later work that builds on a change. Undoing all of it too always applies, and needs each part. */
export interface Dependents {
  turns: number[];
  /** What is no turn. */
  outside: Source[];
}

export interface Restore {
  /** Numbered from 1 in its session. */
  n: number;
  /** A rescue writes the last snapshot into a worktree that was deleted from outside and made again. */
  request: RestoreRequest | { kind: 'rescue' };
  /** For people: "Undid turn 9". */
  title: string;
  at: number;
  /** How many turns the session had by then. */
  afterTurn: number;
  files: string[];
  /** Snapshots of the folder just before and just after. */
  safety: string;
  result: string;
  /** A later oops has reversed it. */
  reversed: boolean;
}

export type RestoreResult =
  | ({
      /** `preview` answers a dry run. With no changes, nothing is written or recorded. */
      status: 'preview' | 'done';
      /** Given back as `previewed`, it makes a restore that would now touch other files answer with a new preview. */
      planId: string;
      restore: Restore | null;
    } & RestoreEffect)
  | ({
      status: 'conflict';
      files: string[];
      /** The conflicts that are still open. Null where only a `side` or more turns can help, as when a file became a folder. */
      conflicts: Conflict[] | null;
      /** If they were asked for, those of the files that are text in UTF-8. */
      texts?: ConflictedFile[];
    } & Dependents)
  | { status: 'refused'; reason: string; forceable: boolean };

export type TimelineEvent = { type: 'all'; turns: Turn[]; restores: Restore[] } | { type: 'turn'; turn: Turn };
