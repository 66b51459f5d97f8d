import type { Keyboard } from './keyboard';
import type { Protocol } from './scripted-model/protocol';

/** The one command for which every agent is set up to ask permission. */
export const GUARDED_COMMAND = 'touch';

export const DUMMY_KEY = 'sk-ant-dummy-key-for-the-scripted-model';

/** Text or JSON, by relative path. */
export type Files = Record<string, string | object>;

type Env = Record<string, string>;

/** All that the tests know of one agent. It is the default export of `profiles/ID.ts`, where ID is its adapter's. */
export interface Profile {
  name: string;

  model: {
    /** Where it posts, below its base URL. */
    route: string;
    protocol: Protocol;
    /** The model's name, as its turns report it. */
    name: RegExp;
    /** Tells it the model's prices in dollars for a million tokens, if it then reports costs. */
    priced?: (prices: { input: number; output: number; cached: number }) => Env;
  };

  home: {
    /** Makes it start at its prompt in the `trusted` folders, and talk to the scripted model at `url`. */
    setUp: (url: string, trusted: string[]) => { files: Files; env: Env };
    /** Settings that it only reads, and the places from which it would load hooks or plugins. */
    readOnly: string[];
    /** Settings that it rewrites by itself. */
    rewritten: string[];
    /** The folder of its conversations. */
    records: string;
  };

  settings: {
    /** For an agent that `setUp` allows everything: `env` makes it ask, and `allowWork` exempts edits and commands. */
    asking?: { env: Env; allowWork: string[] };
    /**
     * Allows it everything, with each kind of hook and server. `mark` gives a command that leaves a file of that name,
     * and `had` what a file in the home folder holds.
     */
    permissive: (mark: (name: string) => string, had: (file: string) => string) => { home: Files; project: Files };
    /** Makes Enter start a new line and `key` submit, if its keys can be changed, and turns on its Vim mode if it has one. */
    rebound?: { home?: Files; project?: Files; key: string; vim?: boolean };
    /** A user's own ways to add the MCP server `mine` and a note, and to have it ask before any tool. */
    own: (own: { mine: { command: string; args: string[] }; note: string; noteFile: string }) => {
      args?: string[];
      env?: Env;
    };
  };

  /** How a user does the same thing in each agent. */
  keys: {
    interrupt: (user: Keyboard) => Promise<unknown>;
    runCommand: (user: Keyboard, command: string) => Promise<unknown>;
    startAfresh: (user: Keyboard) => Promise<unknown>;
    /** Types a draft after which Enter submits nothing. */
    typeUnfinished: (user: Keyboard) => Promise<unknown>;
    /** A slash command that drives the model. */
    init: string;
    leaveShellMode: string;
    /** Keeps a prompt for the next turn, if it has a queue. */
    queue?: string;
    /** Says yes, if it asks whether to trust a folder. */
    trust?: string;
  };

  screens: {
    /** A slash command that opens a list, and what the list shows. */
    picker: [command: string, shows: RegExp];
    permission: RegExp;
    question: RegExp;
    /** The dialog and its answer, if it asks before it takes a further folder. */
    addFolder?: [shows: RegExp, yes: string];
    /** If an interrupted command runs on: what shows once Esc no longer ends `echo a`, and what shows after Esc. */
    commandRunsOn?: { before: RegExp; after: RegExp };
  };

  /** It starts a turn when a background command ends. */
  wakesAfterBackground?: boolean;
  /** A turn goes on after the user has started a fresh conversation. */
  leavesTurnRunning?: boolean;
  /** What a read-only run may answer in place of a file's text. */
  readFailure?: RegExp;
  /** Scenarios of `e2e/agents/record/scenarios.ts` that are recorded only on request. */
  extraRecordings?: string[];
  /** What it charts in the test of the memory, which must be unlike any other agent's topic. */
  topic: { question: string; file: string };
}
