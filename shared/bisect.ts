import { eventIterator, oc, type } from '@orpc/contract';
import { z } from 'zod';

export type Cause =
  | {
      cause: 'turn';
      turn: number;
      files: string[];
      /** How the check fares on the present files with that turn undone. */
      without: 'passes' | 'fails' | 'conflicts' | 'already-undone';
      /** The later turns that break it too, each with those before it taken out. */
      laterTurns: number[];
    }
  /** `putBack` lists the turns that it brought back. */
  | { cause: 'restore'; restore: number; title: string; files: string[]; putBack: number[] }
  | { cause: 'outside'; afterTurn: number; afterRestore: number; files: string[] }
  /** A turn whose snapshots could not be taken lies in the stretch that broke it. */
  | { cause: 'unrecorded'; afterTurn: number; files: string[] }
  /** `everywhere` if no snapshot was left untried. */
  | { cause: 'never-passed'; everywhere: boolean }
  /** The check fails on every copy, but those lack these ignored paths, or it has passed on files that are no step. */
  | { cause: 'inconclusive'; lacking: string[] }
  | { cause: 'passes-now' }
  /** The check has both passed and failed on the present files. */
  | { cause: 'same-files' }
  /** In the scratch folder it fails on files on which it passed in the session's. `passedOn` names them for people. */
  | { cause: 'scratch'; passedOn: string };

export type Finding = Cause & {
  check: string;
  command: string;
  turn: number | null;
  passesWithout: boolean | null;
  /** For people. Commands and paths stand in backticks. */
  text: string;
  /** How often the check was run. */
  runs: number;
  /** Of the earliest failure, or of the one that shows why the scratch folder will not do. */
  output: string;
};

export interface BisectProgress {
  check: string;
  /** For people: "Run 3: the files after turn 8". */
  text: string;
}

export interface BisectState {
  running: BisectProgress | null;
  /** The last finding, for as long as the files, the command and the check's verdict stay as they were. */
  finding: Finding | null;
}

export type BisectEvent = ({ type: 'progress' } & BisectProgress) | { type: 'found'; finding: Finding };

const session = z.object({ sessionId: z.string() });

export const bisectContract = {
  /** Sends the state at once, and again after each change. */
  watch: oc.input(session).output(eventIterator(type<BisectState>())),
  /** Searches for the given check, or else the first that fails. Unless `detached`, it ends if its caller leaves. */
  run: oc
    .input(session.extend({ check: z.string().optional(), detached: z.boolean().optional() }))
    .output(eventIterator(type<BisectEvent>())),
  /** Resolves once the check has ended and the scratch folder is gone. */
  cancel: oc.input(session),
  /** Queues a prompt with the finding and its output. */
  send: oc.input(session),
};
