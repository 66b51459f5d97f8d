import type { Landing } from '../../../../shared/landing';
import type { TurnKey } from '../../../../shared/turns';
import { defineTable } from '../../../db';
import type { Edit } from '../../../git';
import type { Session } from '../../../sessions';

export interface LandingRow extends Landing {
  sessionId: string;
  /** The branch's commit before. */
  before: string;
  /** The session's history then: its HEAD, any commit being merged, and its merge base, which outlasts a rebase. */
  heads: string[];
  /** The worktree as `git add --all` saw it, a tree in the user's repository. */
  tree: string;
  /** How many turns the session had, and those of them that were not undone. */
  afterTurn: number;
  turns: TurnKey[];
  /** For each file that a hook changed: its blob before and after, with a space between. */
  hookEdits: string[];
  /** The commit that undid it, if the branch could not simply go back. */
  revert: string | null;
  /** Once a pushed branch is merged: its last commit, and the commit of the base that has it. */
  merged: { head: string; as: string } | null;
  /** Its local branch no longer had it when that was last looked at. Only the session's mark goes by this. */
  lost: boolean;
}

export const landingsTable = defineTable<LandingRow>('landings', {
  pushed: 'json',
  undone: 'boolean',
  turns: 'json',
  heads: 'json',
  hookEdits: 'json',
  merged: 'json',
  lost: 'boolean',
});

export const landingsOf = ({ context, row }: Session): LandingRow[] =>
  context.database.table(landingsTable).select({ sessionId: row.id });

/** A relative's landing, cut down to the history that the two sessions share. */
export interface InheritedLanding extends LandingRow {
  sessionName: string;
  /** The time of the files that `tree` stands for. */
  upTo: number;
}

/** The inherited landings of relatives that have been deleted. `name` is also that of the ref which keeps the tree. */
export const keptLandingsTable = defineTable<{ sessionId: string; name: string; landing: InheritedLanding }>(
  'keptLandings',
  { landing: 'json' },
);

/** One of a session's turns, as another session brought it over and landed it. */
export interface LandedPick {
  turn: number;
  /** The turn's own if it came whole, and else what came of it. */
  edits: Edit[];
  /** Null if the turn's snapshots had expired. */
  whole: boolean | null;
  sessionName: string;
  landing: LandingRow;
}

/** `name` is also that of the ref which keeps the pick's objects. */
export const landedPicksTable = defineTable<{ sessionId: string; name: string; pick: LandedPick }>('landedPicks', {
  pick: 'json',
});
