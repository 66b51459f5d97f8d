import { z } from 'zod';
import { landingWay } from './landing';

/** Changes how a built-in agent is launched, or, with a `command`, defines a new agent. */
const agentSettings = z.strictObject({
  name: z.string().min(1).optional(),
  command: z.string().min(1).optional(),
  args: z.array(z.string()).default([]),
  env: z.record(z.string(), z.string()).default({}),
});
export type AgentSettings = z.infer<typeof agentSettings>;

/** Of the terminal and the editor. An empty family stands for the bundled one. */
const terminalFont = z.strictObject({
  family: z.string().trim().max(200, 'A font name can have at most 200 characters.').default(''),
  size: z.number('The font size must be a number from 8 to 32.').min(8).max(32).default(13),
});

/** With no agent, the session's own is asked. With no model, the agent's default is used. */
export const secondOpinion = z.strictObject({
  agent: z.string().min(1).optional(),
  model: z.string().trim().min(1).max(200, 'A model name can have at most 200 characters.').optional(),
});
export type SecondOpinion = z.infer<typeof secondOpinion>;

/** With neither, the agent's own defaults hold. */
export const agentChoice = z.strictObject({
  model: z
    .string()
    .trim()
    .regex(/^[^\0-][^\0]{0,199}$/, 'That is no model’s name.')
    .optional(),
  permissionMode: z.string().min(1).max(100).optional(),
});
export type AgentChoice = z.infer<typeof agentChoice>;

/** `agents` is whether each launch gets the memory's tools. */
const memorySettings = z.object({ agents: z.boolean().default(true), localModel: z.boolean().default(true) });

/** An OpenAI-compatible endpoint for recall by meaning. It can hold a key, so the page never gets it. */
const embeddingSettings = z.strictObject({
  url: z
    .url({ protocol: /^https?$/, error: 'Give an http or https address, such as http://localhost:11434/v1' })
    .regex(/^(?![^/]*\/\/[^/]*@)/, 'Put the key in apiKey, not in the address'),
  model: z.string().trim().min(1),
  apiKey: z
    .string()
    .trim()
    .regex(/^[ -~]*$/, 'A key is one line of ASCII')
    .optional(),
  minSimilarity: z.number().min(0).max(1).default(0.7),
  timeoutSeconds: z.number().positive().max(60).default(3),
});
export type EmbeddingSettings = z.infer<typeof embeddingSettings>;

/** With no command, a known editor is looked for. `{folder}`, `{file}` and `{line}` are filled into the arguments. */
const editorSettings = z.strictObject({
  command: z.string().trim().default(''),
  args: z.array(z.string()).default([]),
});
export type EditorSettings = z.infer<typeof editorSettings>;

/** How the Settings dialog draws a setting. */
export type SettingField = { label: string; hint?: string } & (
  | { control: 'checkbox' | 'font' }
  | { control: 'number'; unit: string }
  | { control: 'text'; placeholder: string }
  | { control: 'choice'; options: Record<string, string> }
);

/** The default stands apart from the schema, since an update must not fill in the settings that it leaves out. */
export interface Setting<Schema extends z.ZodType = z.ZodType> {
  schema: Schema;
  initial: unknown;
  /** Unset for a setting with a form of its own, or with none. */
  field?: SettingField;
}

const setting = <Schema extends z.ZodType>(
  schema: Schema,
  initial: z.input<Schema>,
  field?: SettingField,
): Setting<Schema> => ({ schema, initial, field });

const checkbox = (initial: boolean, label: string, hint: string) =>
  setting(z.boolean(), initial, { control: 'checkbox', label, hint });

/** `options` holds each value with its label. */
const choice = <Value extends string>(initial: NoInfer<Value>, label: string, options: Record<Value, string>) =>
  setting(z.enum(Object.keys(options) as Value[]), initial, { control: 'choice', label, options });

/**
 * These reach every page with the workspace, and make up the General section. A page's own storage is keyed by its
 * port, which changes, so the engine keeps them.
 */
export const PREFERENCES = {
  diffLayout: setting(z.enum(['unified', 'split']), 'unified'),
  /** What the dialogs last started each agent with. One click starts it so again. */
  agentChoices: setting(z.record(z.string(), agentChoice), {}),
  /** By project, the way that the Land dialog last took. It opens on that again. */
  landingWays: setting(z.record(z.string(), landingWay), {}),
  theme: choice('system', 'Theme', { system: 'System', light: 'Light', dark: 'Dark' }),
  terminalFont: setting(terminalFont, {}, { control: 'font', label: 'Font', hint: 'of the terminal and the editor' }),
  /** `auto` is WebGL where a graphics card draws it, and the DOM elsewhere. */
  terminalRenderer: choice('auto', 'Terminal renderer', { auto: 'Automatic', webgl: 'WebGL', dom: 'DOM' }),
  notifications: checkbox(true, 'Notifications', 'When a session that you are not looking at needs you.'),
  keepAgentsRunning: checkbox(
    false,
    'Keep agents running after quit',
    'The desktop app leaves them at work, and finds them again when it next starts.',
  ),
};

export const SNAPSHOT_SETTINGS = {
  maxFileMegabytes: setting(
    z.number('The file size limit must be a number of MB over 0 and at most 2000.').positive().max(2000),
    50,
    {
      control: 'number',
      label: 'File size limit',
      unit: 'MB',
      hint: 'Larger files are in no snapshot, and restores leave them alone.',
    },
  ),
  retentionDays: setting(
    z.number('The retention must be a number of days from 0 to 36,500.').nonnegative().max(36_500),
    14,
    {
      control: 'number',
      label: 'Keep closed sessions for',
      unit: 'days',
      hint: 'Then their snapshots expire, unless they are pinned.',
    },
  ),
  quotaGigabytes: setting(z.number('The quota must be a number of GB over 0.').positive(), 5, {
    control: 'number',
    label: 'Quota for each project',
    unit: 'GB',
    hint: 'Past it, Turnwise warns you. It deletes nothing early by itself.',
  }),
};

const BRANCH_NAME = /^(?!-)((?![./])([\w.-]|\{(name|id|agent)\})+(?<!\.|\.lock)(\/(?!$)|$))+$/;

export const WORKTREE_SETTINGS = {
  worktreeFolder: setting(
    z
      .string()
      .trim()
      .max(1000)
      .regex(/^[^\0]*$/),
    '',
    {
      control: 'text',
      label: 'Folder for worktrees',
      placeholder: 'In the data folder',
      hint: 'A relative path starts at the project. Sessions that exist stay where they are.',
    },
  ),
  branchName: setting(
    z
      .string()
      .trim()
      .max(200)
      .refine(
        (name) => BRANCH_NAME.test(name) && !name.includes('..'),
        'A branch name can hold letters, digits, dashes, dots, slashes, {name}, {id} and {agent}.',
      ),
    'turnwise/{name}-{id}',
    {
      control: 'text',
      label: 'Branch names',
      placeholder: 'turnwise/{name}-{id}',
      hint: '{name}, {id} and {agent} are filled in. A name that is taken gets a number.',
    },
  ),
};

const EDITABLE = {
  ...WORKTREE_SETTINGS,
  ...SNAPSHOT_SETTINGS,
  ...PREFERENCES,
  editor: setting(editorSettings, {}),
  /** Who judges goals. */
  evaluator: setting(secondOpinion, {}),
  reviewer: setting(secondOpinion.extend({ whenGoalMet: z.boolean().default(false) }), {}),
  memory: setting(memorySettings, {}),
};

type Table = Record<string, Setting>;

const shapeOf = (table: Table, schemaOf: (one: Setting) => z.ZodType) =>
  Object.fromEntries(Object.entries(table).map(([key, one]) => [key, schemaOf(one)]));

const schemasOf = <T extends Table>(table: T) =>
  shapeOf(table, ({ schema }) => schema) as { [Key in keyof T]: T[Key]['schema'] };

const withDefaults = <T extends Table>(table: T) =>
  shapeOf(table, ({ schema, initial }) => schema.prefault(initial)) as {
    [Key in keyof T]: z.ZodPrefault<T[Key]['schema']>;
  };

export const preferences = z.object(schemasOf(PREFERENCES));
export type Preferences = z.infer<typeof preferences>;

/** What the Settings dialog shows. */
export const editableSettings = z.object(schemasOf(EDITABLE));
export type EditableSettings = z.infer<typeof editableSettings>;

export const settingsFile = z.strictObject({
  ...withDefaults(EDITABLE),
  memory: z
    .strictObject({
      ...memorySettings.shape,
      modelFolder: z.string().trim().min(1).optional(),
      embeddings: embeddingSettings.optional(),
    })
    .prefault({}),
  agents: z.record(z.string().regex(/^[\w-]+$/), agentSettings).default({}),
});
export type Settings = z.infer<typeof settingsFile>;
