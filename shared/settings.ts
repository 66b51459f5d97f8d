import { z } from 'zod';

/** Changes how a built-in agent is launched, or, with a `command`, defines a new agent. */
const agentSettings = z.strictObject({
  name: z.string().min(1).optional(),
  command: z.string().min(1).optional(),
  args: z.array(z.string()).default([]),
  env: z.record(z.string(), z.string()).default({}),
});
export type AgentSettings = z.infer<typeof agentSettings>;

export const snapshotSettings = z.object({
  maxFileMegabytes: z.number().positive().max(2000),
  retentionDays: z.number().nonnegative().max(36_500),
  quotaGigabytes: z.number().positive(),
});
export type SnapshotSettings = z.infer<typeof snapshotSettings>;

export const settingsFile = z.strictObject({
  maxFileMegabytes: snapshotSettings.shape.maxFileMegabytes.default(50),
  retentionDays: snapshotSettings.shape.retentionDays.default(14),
  quotaGigabytes: snapshotSettings.shape.quotaGigabytes.default(5),
  agents: z.record(z.string().regex(/^[\w-]+$/), agentSettings).default({}),
});
export type Settings = z.infer<typeof settingsFile>;
