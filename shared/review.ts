import { eventIterator, oc, type } from '@orpc/contract';
import { z } from 'zod';
import { pathText, textUpTo } from './limits';
import { turnNumber, type Author, type Dependents } from './turns';
import type { QueuedPrompt } from './workspace';

/** What changed between two entries of the timeline, or since the last one. */
export interface OutsideEdit {
  /** The edit comes after this many turns, and after the restore with this number (0 for none). */
  afterTurn: number;
  afterRestore: number;
  from: string;
  to: string;
  files: string[];
  added: number;
  removed: number;
}

/** For one file of "All changes", a line at a time. Null stands for a line that nothing has touched. */
export interface Blame {
  /** The version that `wrote` describes, to tell whether it is the one on screen. */
  blob: string | null;
  /** Who wrote each line of the newest version. */
  wrote: (Author | null)[];
  /** Who removed each line of the oldest version. */
  removed: (Author | null)[];
}

export type UndoForecast =
  /** `unchanged` means that the folder already lacks the turn's changes. */
  | { status: 'clean' | 'unchanged' }
  | ({ status: 'conflict'; files: string[] } & Dependents)
  | { status: 'only-copy'; reason: string };

export const MAX_COMMENT_LENGTH = 10_000;

const commentText = textUpTo(MAX_COMMENT_LENGTH, 'A comment').regex(/\S/, 'The comment is empty.');

/** A comment belongs to a version of a file, and shows wherever that version does. */
const commentLocation = z.object({
  path: pathText.min(1),
  blob: z.string().regex(/^[0-9a-f]{40}$/),
  side: z.enum(['before', 'after']),
  /** From 1, both included. */
  startLine: z.int().positive(),
  endLine: z.int().positive(),
});

/** Only a picked finding goes to the agent. An optional one starts as held. */
const findingChoice = z.enum(['picked', 'held', 'dismissed']);
export type FindingChoice = z.infer<typeof findingChoice>;

/** A finding that is on no line of the diff has an empty `blob`, and may have an empty `path` and 0 for its lines. */
export interface Comment extends z.infer<typeof commentLocation> {
  id: string;
  text: string;
  quote: string;
  /** The comment is in a prompt that waits in the queue. It stays until that is delivered, and is a draft again if not. */
  queued: boolean;
  /** Set if a reviewing agent wrote it or, with `onForge`, a reviewer of the pull request. It is `edited` by the user. */
  finding: { by: string; optional: boolean; choice: FindingChoice; onForge?: true; edited?: true } | null;
}

export const isToSend = ({ queued, finding }: Comment) => !queued && (!finding || finding.choice === 'picked');

/** "a.ts:3-5", or as much of that as is known. */
export function placeName({ path, startLine, endLine }: Pick<Comment, 'path' | 'startLine' | 'endLine'>): string {
  return path && startLine ? `${path}:${startLine === endLine ? startLine : `${startLine}-${endLine}`}` : path;
}

export interface ReviewState {
  comments: Comment[];
  /** The keys of the changes that the user has marked. A key holds both blobs, so a further change clears its mark. */
  viewed: string[];
}

const session = z.object({ sessionId: z.string() });
const comment = session.extend({ id: z.string() });

export const reviewContract = {
  /** Ask again when the session's `latest` or its timeline changes. Empty once the snapshots have expired. */
  outsideEdits: oc.input(session).output(type<OutsideEdit[]>()),
  /** `status` is the file's in "All changes". */
  blame: oc
    .input(session.extend({ path: pathText, status: z.enum(['added', 'deleted', 'modified', 'renamed']).optional() }))
    .output(type<Blame>()),
  /** Every name that a file has had in the session. */
  names: oc.input(session.extend({ path: pathText })).output(type<string[]>()),
  /** Whether a turn would undo cleanly from the newest snapshot. It takes no lock, and works during a turn. */
  forecast: oc.input(session.extend({ turn: turnNumber })).output(type<UndoForecast>()),
  /** Queues a prompt that asks the agent to undo a turn, or one file of it, with the patch. */
  askToUndo: oc.input(session.extend({ turn: turnNumber, file: pathText.optional() })).output(type<QueuedPrompt>()),

  /** Sends the state at once, and again after each change. */
  watch: oc.input(session).output(eventIterator(type<ReviewState>())),
  setViewed: oc.input(session.extend({ key: z.string().max(5000), viewed: z.boolean() })),
  addComment: oc.input(session.extend({ ...commentLocation.shape, text: commentText })).output(type<Comment>()),
  editComment: oc.input(comment.extend({ text: commentText })),
  removeComment: oc.input(comment),
  /** A dismissed finding can be brought back until the next review ends. */
  chooseFindings: oc.input(session.extend({ choices: z.record(z.string(), findingChoice) })),
  /** Queues all drafts and picked findings as one prompt. */
  sendComments: oc.input(session).output(type<QueuedPrompt>()),

  /** Pastes the session's note into the agent's input, without submitting it. Refused unless the agent is idle. */
  insertNote: oc.input(session),
  dismissNote: oc.input(session),
};
