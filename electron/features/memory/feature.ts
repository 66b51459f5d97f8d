import { implement } from '@orpc/server';
import { memoryContract } from '../../../shared/memory';
import { exportEntries, importEntries } from './capn';
import { Checkout } from './checkout';
import { readEndpoint, saveEndpoint } from './endpoint-settings';
import { keysMatching } from './recall';
import { Refusal } from '../../base/refusal';
import type { Services } from '../../engine/services';

export function memoryRoutes({ context: { settings }, memories, projects }: Services) {
  const api = implement(memoryContract);

  /** These routes read and write in the checkout, so it must be a project's. */
  async function at(folder: string) {
    if (projects.listed().some(({ root }) => root === folder)) return memories.at(folder);
    const { repository } = await Checkout.around(folder);
    for (const { root } of projects.listed()) {
      const own = await Checkout.around(root).catch(() => null);
      if (own?.repository === repository) return memories.at(folder);
    }
    throw new Refusal(`${folder} is in no project.`);
  }

  return {
    endpoint: api.endpoint.handler(() => readEndpoint(settings)),
    setEndpoint: api.setEndpoint.handler(({ input }) => saveEndpoint(settings, input)),
    watch: api.watch.handler(({ input, signal }) => memories.watch(input.projectId, signal)),
    match: api.match.handler(async ({ input }) => {
      const { memory } = await at(input.folder);
      return keysMatching(memory.chartStore, input.question);
    }),
    removeDamaged: api.removeDamaged.handler(async ({ input: { folder, name } }) => {
      const { memory } = await at(folder);
      if (!(await memory.chartStore.removeDamaged(name))) throw new Refusal(`${name} is gone, or no longer damaged.`);
    }),
    remove: api.remove.handler(async ({ input }) => {
      const { memory, checkout } = await at(input.folder);
      await memory.unchart(checkout, input.key);
    }),
    import: api.import.handler(async ({ input }) => {
      const { memory, checkout } = await at(input.folder);
      return importEntries(memory.chartStore, checkout);
    }),
    export: api.export.handler(async ({ input }) => {
      const { memory, checkout } = await at(input.folder);
      return exportEntries(memory.chartStore, checkout);
    }),
    // It changes only the data folder, and `turnwise memory` serves any repository.
    prune: api.prune.handler(({ input }) => memories.prune(input.folder)),
  };
}
