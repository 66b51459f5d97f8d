import { z } from 'zod';

/** Changes how a built-in agent is launched, or, with a `command`, defines a new agent. */
const agentSettings = z.strictObject({
  name: z.string().min(1).optional(),
  command: z.string().min(1).optional(),
  args: z.array(z.string()).default([]),
  env: z.record(z.string(), z.string()).default({}),
});
export type AgentSettings = z.infer<typeof agentSettings>;

const snapshotSettings = z.object({
  maxFileMegabytes: z
    .number('The file size limit must be a number of MB over 0 and at most 2000.')
    .positive()
    .max(2000),
  retentionDays: z.number('The retention must be a number of days from 0 to 36,500.').nonnegative().max(36_500),
  quotaGigabytes: z.number('The quota must be a number of GB over 0.').positive(),
});
export type SnapshotSettings = z.infer<typeof snapshotSettings>;

/** Of the terminal and the editor. An empty family stands for the bundled one. */
const terminalFont = z.strictObject({
  family: z.string().trim().max(200, 'A font name can have at most 200 characters.').default(''),
  size: z.number('The font size must be a number from 8 to 32.').min(8).max(32).default(13),
});

/** A page's own storage is keyed by its port, which changes, so the engine keeps these. */
export const preferences = z.object({
  diffLayout: z.enum(['unified', 'split']),
  theme: z.enum(['system', 'light', 'dark']),
  terminalFont,
  /** `auto` is WebGL where a graphics card draws it, and the DOM elsewhere. */
  terminalRenderer: z.enum(['auto', 'webgl', 'dom']),
  notifications: z.boolean(),
  keepAgentsRunning: z.boolean(),
});
export type Preferences = z.infer<typeof preferences>;

/** With no agent, the session's own is asked. With no model, the agent's default is used. */
export const secondOpinion = z.strictObject({
  agent: z.string().min(1).optional(),
  model: z.string().trim().min(1).max(200, 'A model name can have at most 200 characters.').optional(),
});
export type SecondOpinion = z.infer<typeof secondOpinion>;

/** Who judges goals, and who reviews. */
const verifySettings = z.object({
  evaluator: secondOpinion,
  reviewer: secondOpinion.extend({ whenGoalMet: z.boolean().default(false) }),
});
export type VerifySettings = z.infer<typeof verifySettings>;

/** `agents` is whether each launch gets the memory's tools. */
const memorySettings = z.object({ agents: z.boolean().default(true) });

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

/** What the Settings dialog shows. */
export const editableSettings = snapshotSettings.extend({
  ...preferences.shape,
  ...verifySettings.shape,
  memory: memorySettings,
  editor: editorSettings,
});
export type EditableSettings = z.infer<typeof editableSettings>;

export const settingsFile = z.strictObject({
  maxFileMegabytes: snapshotSettings.shape.maxFileMegabytes.default(50),
  retentionDays: snapshotSettings.shape.retentionDays.default(14),
  quotaGigabytes: snapshotSettings.shape.quotaGigabytes.default(5),
  diffLayout: preferences.shape.diffLayout.default('unified'),
  theme: preferences.shape.theme.default('system'),
  terminalFont: terminalFont.prefault({}),
  terminalRenderer: preferences.shape.terminalRenderer.default('auto'),
  notifications: z.boolean().default(true),
  keepAgentsRunning: z.boolean().default(false),
  editor: editorSettings.prefault({}),
  evaluator: verifySettings.shape.evaluator.prefault({}),
  reviewer: verifySettings.shape.reviewer.prefault({}),
  memory: z.strictObject({ ...memorySettings.shape, embeddings: embeddingSettings.optional() }).prefault({}),
  agents: z.record(z.string().regex(/^[\w-]+$/), agentSettings).default({}),
});
export type Settings = z.infer<typeof settingsFile>;
