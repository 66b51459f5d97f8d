import path from 'node:path';
import { z } from 'zod';
import { spellBinding } from '../../terminal';
import { readJson } from '../signals/files';

const DEFAULTS = { enter: 'chat:submit', 'ctrl+x enter': 'chat:queueSubmit' };
const SUBMITTING = ['chat:submit', 'chat:queueSubmit', 'chat:sendNow'];

const keybindings = z.object({
  bindings: z.array(z.object({ context: z.string(), bindings: z.record(z.string(), z.unknown()) })),
});

/** The user's bindings come after the defaults, and the last one for a key wins. */
export function submitKeys(config: string): string[] {
  const blocks = keybindings.safeParse(readJson(path.join(config, 'keybindings.json'))).data?.bindings ?? [];
  const chat: Record<string, unknown>[] = [
    DEFAULTS,
    ...blocks.flatMap(({ context, bindings }) => (context === 'Chat' ? [bindings] : [])),
  ];
  const actions = new Map(
    chat.flatMap((block) => Object.entries(block)).map(([key, action]) => [spellBinding(key), action]),
  );
  return SUBMITTING.flatMap((wanted) => [...actions].flatMap(([key, action]) => (action === wanted ? key : [])));
}
