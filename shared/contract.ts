import { eventIterator, oc, type, type ContractRouterClient } from '@orpc/contract';
import { z } from 'zod';
import { agentEdit, type AgentEntry } from './agent-settings';
import { bisectContract } from './bisect';
import { blameContract } from './blame';
import { checksContract } from './checks';
import type { CloseResult, DeleteResult } from './closing';
import { caller } from './environment';
import { filesContract } from './files';
import { forgeContract } from './forge';
import { forksContract } from './forks';
import { goalContract } from './goals';
import { landingContract } from './landing';
import { argumentText, MAX_PROMPT_LENGTH, pathText, textUpTo } from './limits';
import { memoryContract } from './memory';
import { name, newSession, prompt, text, verify } from './new-session';
import { overlapsContract } from './overlaps';
import { proposalContract } from './proposal';
import { retentionContract } from './retention';
import { reviewContract } from './review';
import { reviewerContract } from './reviewer';
import { runContract } from './run';
import { searchContract } from './search';
import { editableSettings, preferences, type EditableSettings, type Preferences } from './settings';
import type { FileChange, FileContent, FileDiff } from './snapshots';
import { stepsContract } from './steps';
import { tasksContract } from './tasks';
import { terminalContract } from './terminal';
import { restoreChoices, turnNumber, type Restore, type RestoreResult, type TimelineEvent, type Turn } from './turns';
import { typedTextContract } from './typed-text';
import { undoContract } from './undo';
import type { Agent, BaseState, Diagnosis, Project, QueuedPrompt, Session, WorkspaceUpdate } from './workspace';

const objectId = z.string().regex(/^[0-9a-f]{40}$/);
const project = z.object({ projectId: z.string() });
const session = z.object({ sessionId: z.string() });

const newPrompt = session.extend({ text: prompt, release: z.boolean().default(false), verify });
export type NewPrompt = z.infer<typeof newPrompt>;

/** A call that the engine refuses rejects with an error whose `message` is written for the user. */
export const contract = {
  engine: {
    /**
     * Sends the workspace at once, and then what changes. `followWorkspace` puts those together. With `onlyOpen`, a
     * closed session is sent only when it changes.
     */
    watch: oc.input(z.object({ onlyOpen: z.boolean() }).optional()).output(eventIterator(type<WorkspaceUpdate>())),
    /** Says that this connection is a command's, so that what it asks for gets its environment. */
    introduce: oc.input(caller),
    doctor: oc.output(type<Diagnosis>()),
    /** Looks for the agents again, as after installing one. */
    findAgents: oc.output(type<Agent[]>()),
    /** What the installed version of an agent offers. It can take a while to list its models. */
    permissionModes: oc.input(z.object({ agent: z.string() })).output(type<string[]>()),
    models: oc.input(z.object({ agent: z.string() })).output(type<string[]>()),
    /** Tells the engine which colours to report to programs that ask their terminal. */
    setTheme: oc.input(z.enum(['light', 'dark'])),
    stop: oc,
  },
  settings: {
    get: oc.output(type<EditableSettings>()),
    agents: oc.output(type<AgentEntry[]>()),
    /** Changes all that it is given, or nothing. */
    update: oc
      .input(editableSettings.partial().extend({ agents: z.array(agentEdit).default([]) }))
      .output(type<EditableSettings>()),
  },
  preferences: {
    get: oc.output(type<Preferences>()),
    update: oc.input(preferences.partial()),
  },
  projects: {
    list: oc.output(type<Project[]>()),
    /** Takes any folder in a repository, `~` included. Adding a project again returns the same one. */
    add: oc.input(z.object({ folder: pathText.min(1) })).output(type<Project>()),
    /** Takes it off the list, unless it has open sessions. Nothing is deleted, and `add` brings it back whole. */
    remove: oc.input(project),
    /** Local branches, most recently changed first. */
    branches: oc.input(project).output(type<string[]>()),
    baseState: oc.input(newSession.pick({ projectId: true, folder: true, base: true })).output(type<BaseState>()),
    /** The folders below the root that hold a package's manifest. */
    packages: oc.input(project).output(type<string[]>()),
  },
  sessions: {
    list: oc.input(z.object({ onlyOpen: z.boolean() }).optional()).output(type<Session[]>()),
    /** The session whose id is `key`, else those of that name or that work in `folder`. Open ones hide closed ones. */
    find: oc.input(z.object({ key: argumentText.optional(), folder: pathText.optional() })).output(type<Session[]>()),
    /** Returns once the first snapshot exists; the workspace lists the session before that. */
    create: oc.input(newSession).output(type<Session>()),
    rename: oc.input(session.extend({ name })),
    pin: oc.input(session.extend({ pinned: z.boolean() })),
    /** Where removal would lose something, changes nothing unless `force` is set. */
    close: oc
      .input(session.extend({ removeWorktree: z.boolean().default(false), force: z.boolean().default(false) }))
      .output(type<CloseResult>()),
    /** Removes a closed session with its worktree and snapshots. What only it holds goes only with `force`. */
    delete: oc.input(session.extend({ force: z.boolean().default(false) })).output(type<DeleteResult>()),
    /** The bytes of each closed session's worktree and own files, by its id. A project's sessions share their snapshots. */
    sizes: oc.output(type<Record<string, number>>()),
    /** Starts the agent of an exited or closed session again, with its own conversation. */
    resume: oc.input(session).output(type<Session>()),
    /** Resumes the suspended sessions, one after another, and returns why any could not be. */
    resumeSuspended: oc.input(z.object({ first: z.string().nullish() })).output(type<string[]>()),
    /** Returns when the session is blocked, has exited, or is idle with no prompt to go and nothing checking or judging. */
    wait: oc.input(session).output(type<Session>()),
    /** The user is looking at these for as long as the call lasts. It ends when it is aborted. */
    look: oc.input(z.object({ sessionIds: z.array(z.string()).max(100) })),
  },
  setup: {
    /** Sets the worktree up again, and then starts an agent that a failed set-up had kept waiting. */
    run: oc.input(session).output(type<Session>()),
    cancel: oc.input(session),
    dismiss: oc.input(session),
    dismissWarnings: oc.input(session),
    output: oc.input(session).output(type<string>()),
  },
  terminal: {
    ...terminalContract,
    /** Returns once the keys have reached the agent. */
    keys: oc.input(session.extend({ text: textUpTo(MAX_PROMPT_LENGTH, 'One write of keys') })),
    screen: oc.input(session).output(type<string>()),
  },
  queue: {
    add: oc.input(newPrompt).output(type<QueuedPrompt>()),
    /** Returns the turn that a queued prompt started, once it is recorded. */
    turn: oc.input(session.extend({ id: z.string() })).output(type<Turn>()),
    /** Delivers a held prompt on the user's word; still never into a dialog. */
    release: oc.input(session.extend({ id: z.string() })),
    /** Lets all paused prompts go on, in their order. */
    continue: oc.input(session),
    discard: oc.input(session.extend({ id: z.string() })),
    /** Takes back the discarding of one of the user's own prompts, for as long as the engine runs. */
    restore: oc.input(session.extend({ id: z.string() })),
  },
  turns: {
    /** All of them, or only the `last` so many. */
    list: oc.input(session.extend({ last: z.int().positive().max(100).optional() })).output(type<Turn[]>()),
    /** Sends `all` first and after each restore, and `turn` when one is added or changes. */
    watch: oc.input(session).output(eventIterator(type<TimelineEvent>())),
    /** `start` and `end` mark a turn by hand in a shell session. */
    start: oc.input(session.extend({ prompt: text.default('') })).output(type<Turn>()),
    end: oc.input(session).output(type<Turn>()),
    /** In base64, since a patch need not be UTF-8. */
    patch: oc.input(session.extend({ n: turnNumber, extraFolder: pathText.optional() })).output(type<string>()),
  },
  steps: stepsContract,
  search: searchContract,
  blame: blameContract,
  forks: forksContract,
  review: reviewContract,
  reviewer: reviewerContract,
  undo: undoContract,
  snapshots: {
    /** With `most`, answers quickly with only that many files of each folder, and counts no lines. */
    changes: oc
      .input(session.extend({ from: objectId, to: objectId, most: z.int().positive().optional() }))
      .output(type<FileChange[]>()),
    /** Takes two blobs, and the `path` whose encoding they are read in. Unless `whole` is set, a long diff comes `partial`. */
    diff: oc
      .input(
        session.extend({
          before: objectId.nullable(),
          after: objectId.nullable(),
          whole: z.boolean(),
          path: pathText.min(1).optional(),
        }),
      )
      .output(type<FileDiff>()),
    /** Holds for that path in every session of the project. Null takes the choice back. */
    pickEncoding: oc.input(session.extend({ path: pathText.min(1), encoding: z.string().max(100).nullable() })),
    file: oc.input(session.extend({ blob: objectId })).output(type<FileContent>()),
    restore: oc
      .input(
        session.extend({
          ...restoreChoices.shape,
          dryRun: z.boolean().default(false),
          force: z.boolean().default(false),
          previewed: z.string().optional(),
          /** A conflict comes with its `texts`. */
          withTexts: z.boolean().default(false),
        }),
      )
      .output(type<RestoreResult>()),
    /** In base64; null if it is too large to show. */
    image: oc.input(session.extend({ blob: objectId })).output(type<string | null>()),
    restores: oc.input(session).output(type<Restore[]>()),
    ...retentionContract,
  },
  files: filesContract,
  typedText: typedTextContract,
  tasks: tasksContract,
  overlaps: overlapsContract,
  bisect: bisectContract,
  landing: landingContract,
  forge: forgeContract,
  goal: goalContract,
  checks: checksContract,
  memory: memoryContract,
  proposal: proposalContract,
  run: runContract,
};

export type Api = ContractRouterClient<typeof contract>;
