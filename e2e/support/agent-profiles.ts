import { readdirSync } from 'node:fs';
import path from 'node:path';
import type { Profile } from './agent-profile';

export const AGENT_IDS = readdirSync(path.join(import.meta.dirname, 'profiles'))
  .filter((file) => file.endsWith('.ts'))
  .map((file) => path.basename(file, '.ts'))
  .sort();

export const PROFILES: Record<string, Profile> = Object.fromEntries(
  await Promise.all(AGENT_IDS.map(async (id) => [id, (await import(`./profiles/${id}.ts`)).default])),
);

/** The agents for which `trait` gives something. It throws on none, since their tests would vanish unnoticed. */
export function agentsWith(trait: (profile: Profile) => unknown): string[] {
  const ids = AGENT_IDS.filter((id) => trait(PROFILES[id]!));
  if (ids.length === 0) throw new Error(`No agent has the trait ${String(trait)}.`);
  return ids;
}

/** The environment in which every agent asks for permission. */
export const ASKING: Record<string, string> = Object.fromEntries(
  Object.values(PROFILES).flatMap(({ settings }) => Object.entries(settings.asking?.env ?? {})),
);
