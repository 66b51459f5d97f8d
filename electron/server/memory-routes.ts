import { implement } from '@orpc/server';
import { memoryContract } from '../../shared/memory';
import { exportEntries, importEntries } from '../memory/capn';
import { readEndpoint, saveEndpoint } from '../memory/endpoint-settings';
import type { Memories } from '../memory/memories';
import { keysMatching } from '../memory/recall';
import { Refusal } from '../refusal';
import type { SettingsFile } from '../settings';

export function memoryRoutes(memories: Memories, settings: SettingsFile) {
  const api = implement(memoryContract);
  return {
    endpoint: api.endpoint.handler(() => readEndpoint(settings)),
    setEndpoint: api.setEndpoint.handler(({ input }) => saveEndpoint(settings, input)),
    watch: api.watch.handler(({ input, signal }) => memories.watch(input.projectId, signal)),
    match: api.match.handler(async ({ input }) => {
      const { memory } = await memories.at(input.folder);
      return keysMatching(memory.shelf, input.question);
    }),
    removeDamaged: api.removeDamaged.handler(async ({ input: { folder, name } }) => {
      const { memory } = await memories.at(folder);
      if (!(await memory.shelf.removeDamaged(name))) throw new Refusal(`${name} is gone, or no longer damaged.`);
    }),
    remove: api.remove.handler(async ({ input }) => {
      const { memory, checkout } = await memories.at(input.folder);
      await memory.unchart(checkout, input.key);
    }),
    import: api.import.handler(async ({ input }) => {
      const { memory, checkout } = await memories.at(input.folder);
      return importEntries(memory.shelf, checkout);
    }),
    export: api.export.handler(async ({ input }) => {
      const { memory, checkout } = await memories.at(input.folder);
      return exportEntries(memory.shelf, checkout);
    }),
    prune: api.prune.handler(({ input }) => memories.prune(input.folder)),
  };
}
