import { eventIterator, oc, type } from '@orpc/contract';
import { z } from 'zod';

export const MAX_GATE_BLOCKS = 8;
export const DEFAULT_TIMEOUT_SECONDS = 600;

export interface Check {
  name: string;
  run: string;
  timeoutSeconds: number;
}

/** The `.turnwise.json` of a project's main checkout. */
export interface ProjectConfig {
  file: string;
  /** Only a trusted file's commands run. One that has no commands needs no trust. */
  status: 'absent' | 'malformed' | 'untrusted' | 'trusted';
  /** Of a malformed file: its line and the cause. */
  problem: string | null;
  checks: Check[];
  setup: string | null;
  copy: string[];
  /** Stands for the commands, so that trust is given to those that the user saw and no others. */
  fingerprint: string;
}

export interface CheckResult {
  /** Numbered from 1 in its session. */
  n: number;
  name: string;
  run: string;
  outcome: 'passed' | 'failed' | 'timed-out';
  /** Null if a signal ended it, or it could not start. */
  exitCode: number | null;
  startedAt: number;
  durationMs: number;
  /** The snapshot that it ran on. */
  snapshot: string;
  /** The folder as the checks themselves left it. */
  after: string;
  /** The turn whose files it ran on, unchanged since that turn ended. */
  turn: number | null;
  /** The files or the command have changed since, so it says nothing about the present. */
  stale: boolean;
}

/** A timeout counts too. */
export const failed = ({ outcome }: Pick<CheckResult, 'outcome'>) => outcome !== 'passed';

/** What the checks say about a session's files as they are now. `unchecked` means that one has never run. */
export type Verdict = 'none' | 'untrusted' | 'unchecked' | 'running' | 'passed' | 'failed' | 'stale';

export interface Gate {
  on: boolean;
  /** Failures sent back to the agent in a row. */
  blocks: number;
  /** Why it has stopped and asks for the user. The user's next prompt starts it again. */
  stopped: string | null;
  /** Why it sends nothing back until a turn has succeeded. */
  held: string | null;
}

/** A change of gate or trust, for the timeline. */
export interface VerifyEvent {
  at: number;
  afterTurn: number;
  kind: 'gate-on' | 'gate-off' | 'gate-stopped' | 'trusted' | 'trust-lost';
  text: string;
}

/** A turn's edit to something that a check is made of. */
export interface CheckEdit {
  path: string;
  kind: 'script' | 'configuration' | 'deleted-test' | 'skipped-test';
  /** For people: `changed the "test" script`. */
  text: string;
}

/** What a turn's chip shows. */
export interface TurnChecks {
  turn: number;
  /** The last result of each check that ran on the turn's files. */
  results: Pick<CheckResult, 'n' | 'name' | 'outcome'>[];
  edits: CheckEdit[];
}

export interface ChecksState {
  config: ProjectConfig;
  verdict: Verdict;
  /** The last result of each of the project's checks that has one, in the file's order. */
  results: CheckResult[];
  running: { name: string; startedAt: number } | null;
  gate: Gate;
  /** Only turns that have a result or an edit. */
  turns: TurnChecks[];
  events: VerifyEvent[];
}

/** What a prompt gains when the agent is asked to verify its own work. */
export const selfCheckRequest = (checks: Check[]) =>
  [
    'Before you finish, run these checks. If one fails, fix the cause and not the check. Show their output.',
    ...checks.map(({ run }) => `- ${run}`),
  ].join('\n');

const session = z.object({ sessionId: z.string() });
const project = z.object({ projectId: z.string() });

export const checksContract = {
  /** Sends the state at once, and again after each change. */
  watch: oc.input(session).output(eventIterator(type<ChecksState>())),
  config: oc.input(project).output(type<ProjectConfig>()),
  /** Refused if the commands are no longer those of `fingerprint`. */
  trust: oc.input(project.extend({ fingerprint: z.string() })).output(type<ProjectConfig>()),
  /** Checks that the project's own files point to. */
  suggest: oc.input(project).output(type<Check[]>()),
  /** Adds these suggestions to `.turnwise.json`, and trusts it unless it held untrusted commands. */
  adopt: oc.input(project.extend({ names: z.array(z.string()).min(1) })).output(type<ProjectConfig>()),
  /** Runs every check now, or joins a run in progress. Rejects if that is cancelled. */
  run: oc.input(session).output(type<CheckResult[]>()),
  cancel: oc.input(session),
  /** A stored result with its output, which is bounded and holds no escape sequences. */
  result: oc.input(session.extend({ n: z.int().positive() })).output(type<CheckResult & { output: string }>()),
  /** The running check's output so far. Empty if none runs. */
  liveOutput: oc.input(session).output(type<string>()),
  setGate: oc.input(session.extend({ on: z.boolean() })).output(type<Gate>()),
  /** Queues the failures' output as a prompt, as the gate would. */
  sendFailures: oc.input(session),
};
