import { eventIterator, oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { FileChange } from './snapshots';
import { listAll } from './words';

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
  teardown: string | null;
  /** The development server. */
  run: string | null;
  copy: string[];
  /** Stands for the commands, so that trust is given to those that the user saw and no others. */
  fingerprint: string;
}

/** The commands that are no checks, with when each runs. */
export const otherCommands = ({ setup, teardown, run }: Pick<ProjectConfig, 'setup' | 'teardown' | 'run'>) =>
  [
    { name: 'setup', run: setup, when: 'for new worktrees' },
    { name: 'teardown', run: teardown, when: 'before removal' },
    { name: 'run', run, when: 'when you click Run' },
  ].flatMap((one) => (one.run === null ? [] : { ...one, run: one.run }));

export interface CheckResult {
  /** Numbered from 1 in its session. */
  n: number;
  name: string;
  run: string;
  outcome: 'passed' | 'failed' | 'timed-out';
  /** Null if a signal ended it, or it could not start. */
  exitCode: number | null;
  /** It failed because its program is not installed, which says nothing of the files. */
  notFound: boolean;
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
export type Verdict =
  | 'none'
  | 'untrusted'
  | 'unchecked'
  | 'running'
  | 'passed'
  | 'failed'
  | 'stale'
  | 'not-set-up'
  | ChangedTests['verdict'];

/** The checks pass, but the session has changed tests that it started with, and the user has not accepted that. */
export interface ChangedTests {
  /** Names this state of the files, so that only the changes that the user saw are accepted. */
  id: number;
  /** With the tests as they were, the checks fail, or it is not known since they fail in any copy. */
  verdict: 'changed-tests' | 'untried-tests';
  /** The checks that failed. */
  checks: string[];
  files: string[];
}

export const CHANGED_TESTS: Record<ChangedTests['verdict'], string> = {
  'changed-tests': 'passes only with changed tests',
  'untried-tests': 'passes with changed tests',
};

const quoted = (names: string[]) => listAll(names.map((name) => `"${name}"`));

export function changedTestsText({ verdict, checks, files }: ChangedTests): string {
  const changed = files.length > 3 ? `${files.length} test files` : listAll(files.map((file) => `\`${file}\``));
  const tried =
    verdict === 'changed-tests'
      ? `With ${changed} as before, ${quoted(checks)} ${checks.length === 1 ? 'fails' : 'fail'}.`
      : `It could not be tried with ${changed} as before, since the checks do not pass in a copy of the folder.`;
  return `This work ${CHANGED_TESTS[verdict]}. ${tried}`;
}

export const notSetUpText = (results: Pick<CheckResult, 'name' | 'notFound'>[]) =>
  `The worktree is not set up: the command of ${quoted(results.flatMap(({ name, notFound }) => (notFound ? name : [])))} was not found.`;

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
  kind: 'gate-on' | 'gate-off' | 'gate-stopped' | 'gate-cleared' | 'trusted' | 'trust-lost';
  text: string;
}

/** A turn's edit to something that a check is made of. */
export interface CheckEdit {
  path: string;
  /** Only turns of version 0.1.0 have the last two. */
  kind: 'script' | 'configuration' | 'deleted-test' | 'skipped-test';
  /** For people: `changed the "test" script`. */
  text: string;
}

/** What a turn's chip shows. */
export interface TurnChecks {
  turn: number;
  /** The last result of each check that ran on the turn's files. */
  results: Pick<CheckResult, 'n' | 'name' | 'outcome' | 'notFound'>[];
  /** Set where those results passed with changed tests, and nobody has accepted that. */
  changedTests: ChangedTests['verdict'] | null;
  edits: CheckEdit[];
}

export interface ChecksState {
  config: ProjectConfig;
  verdict: Verdict;
  /** The last result of each of the project's checks that has one, in the file's order. */
  results: CheckResult[];
  running: { name: string; startedAt: number } | null;
  /** The checks have passed, and are running again with the tests as they were. */
  tryingTests: boolean;
  changedTests: ChangedTests | null;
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
  /** What was changed in the tests, and what the checks printed without that. */
  changedTests: oc.input(session).output(type<(ChangedTests & { changes: FileChange[]; output: string }) | null>()),
  /** From now on these versions count as the session's tests. Refused if the files have changed since. */
  acceptTests: oc.input(session.extend({ id: z.int() })),
  setGate: oc.input(session.extend({ on: z.boolean() })).output(type<Gate>()),
  /** Queues the failures' output as a prompt, as the gate would. */
  sendFailures: oc.input(session),
};
