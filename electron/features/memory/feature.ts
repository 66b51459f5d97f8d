import { implement } from '@orpc/server';
import { memoryContract } from '../../../shared/memory';
import { Refusal } from '../../base/refusal';
import { defineFeature, type HttpHandler } from '../../sessions';
import { exportEntries, importEntries } from './capn';
import { cleanQuestion } from './chart';
import { Checkout } from './checkout';
import { readEndpoint, saveEndpoint } from './endpoint-settings';
import { EngineHost } from './engine-host';
import { MCP_PATH, McpGrants } from './mcp-grants';
import { Memories } from './memories';
import { keysMatching } from './recall';

const PRUNE_EVERY_MS = 60 * 60 * 1000;

/** Remembers which files answer a question, for every agent of a project. */
export const memoryFeature = defineFeature({
  create({ context, projects, sessions }) {
    const { settings, events, changes } = context;
    const api = implement(memoryContract);
    const host = new EngineHost(context);
    const memories = new Memories(context, sessions, projects, host);
    const grants = new McpGrants();

    events.on('cleanedUp', () => memories.pruneAll());
    events.on('launching', ({ row }, launch) => {
      if (!launch.agent.adapter || !settings.values.memory.agents) return;
      const server = grants.issue({ sessionId: row.id, cwd: row.cwd, by: launch.agent.name });
      launch.over.addEventListener('abort', () => grants.revoke(server));
      launch.offerTools(server);
    });

    const serveTools: HttpHandler = async (request, response) => {
      const holder = grants.holderOf(request.headers.authorization);
      // Not 401, on which an agent would start to sign in.
      if (!holder) return void response.writeHead(403).end();
      const { serveMcp } = await import('./mcp-http');
      await serveMcp(request, response, memories, holder, () => changes.announce('clients'));
    };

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
      routes: {
        memory: {
          endpoint: api.endpoint.handler(() => readEndpoint(settings)),
          setEndpoint: api.setEndpoint.handler(({ input }) => saveEndpoint(settings, input)),
          meaning: api.meaning.handler(({ signal }) => host.watch(signal)),
          fetchModel: api.fetchModel.handler(() => host.fetchNow()),
          // Like pruning, this touches only the data folder.
          neighbours: api.neighbours.handler(async ({ input: { folder, question } }) => {
            const { memory } = await memories.at(folder);
            const model = await memory.readyModel();
            if (!model) throw new Refusal('The local model is not in use.');
            return host.nearest(memory.chartStore.folder, model, cleanQuestion(question));
          }),
          watch: api.watch.handler(({ input, signal }) => memories.watch(input.projectId, signal)),
          match: api.match.handler(async ({ input }) => {
            const { memory } = await at(input.folder);
            return keysMatching(memory.chartStore, input.question);
          }),
          removeDamaged: api.removeDamaged.handler(async ({ input: { folder, name } }) => {
            const { memory } = await at(folder);
            if (!(await memory.chartStore.removeDamaged(name)))
              throw new Refusal(`${name} is gone, or no longer damaged.`);
          }),
          remove: api.remove.handler(async ({ input }) => {
            const { memory, checkout } = await at(input.folder);
            await memory.unchart(checkout, input.key);
          }),
          import: api.import.handler(async ({ input }) => {
            const { memory, checkout } = await at(input.folder);
            return importEntries(memory, checkout);
          }),
          export: api.export.handler(async ({ input }) => {
            const { memory, checkout } = await at(input.folder);
            return exportEntries(memory.chartStore, checkout);
          }),
          // Pruning changes only the data folder, and `turnwise memory` serves any repository.
          prune: api.prune.handler(({ input }) => memories.prune(input.folder)),
        },
      },
      http: { [MCP_PATH]: serveTools },
      start: (port: number) => void (grants.port = port),
      periodic: [{ everyMs: PRUNE_EVERY_MS, run: () => memories.pruneAll() }],
      stop: () => host.stop(),
      close: () => memories.close(),
    };
  },
});
