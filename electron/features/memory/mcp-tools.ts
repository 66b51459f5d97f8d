import { McpServer, type CallToolResult } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { version } from '../../../package.json';
import { count } from '../../../shared/words';
import { messageOf, Refusal } from '../../base/refusal';
import type { Checkout } from './checkout';
import { MCP_NOTE, type GrantOwner } from './mcp-grants';
import type { Memories } from './memories';
import type { Memory } from './memory';

const MISS = 'No chart answers that here. Search the code, and if the answer was costly to find, chart it.';
/** Each answer takes room in the agent's context. */
const MOST_DAMAGED = 5;

/** The memory's tools, as one launch sees them. `onUse` follows each call, since even a hit changes a count. */
export function memoryTools(memories: Memories, { cwd, ...author }: GrantOwner, onUse: () => void): McpServer {
  const server = new McpServer(
    { name: 'turnwise', version },
    { instructions: MCP_NOTE, capabilities: { tools: { listChanged: false } } },
  );

  async function answer(act: (memory: Memory, checkout: Checkout) => Promise<string>): Promise<CallToolResult> {
    try {
      const { memory, checkout } = await memories.at(cwd);
      return { content: [{ type: 'text', text: await act(memory, checkout) }] };
    } catch (error) {
      if (!(error instanceof Refusal)) console.error(error);
      return { content: [{ type: 'text', text: messageOf(error) }], isError: true };
    } finally {
      onUse();
    }
  }

  server.registerTool(
    'ask',
    {
      description:
        "Ask the project's memory where something is, before you search the code. " +
        'Gives a JSON line for each chart whose files are unchanged, best first, with paths from the repository root.',
      inputSchema: z.object({ question: z.string().describe('One specific question, in plain words') }),
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    ({ question }) =>
      answer(async (memory, checkout) => {
        const { hits, notices } = await memory.ask(checkout, question);
        const damaged = (await memory.chartStore.damaged()).map(({ file, problem }) => `Skipped ${file}: ${problem}`);
        const more = damaged.splice(MOST_DAMAGED).length;
        if (more > 0) damaged.push(`Skipped ${count(more, 'more damaged chart')}.`);
        return [...(hits.length > 0 ? hits.map((hit) => JSON.stringify(hit)) : [MISS]), ...notices, ...damaged].join(
          '\n',
        );
      }),
  );

  server.registerTool(
    'chart',
    {
      description:
        'Remember an answer that was costly to find, for every agent on this project. ' +
        'It answers only while its files are unchanged, so chart after you edit them. Charting a question again replaces it.',
      inputSchema: z.object({
        question: z.string().describe('The question, as another agent would ask it'),
        files: z.array(z.string()).describe('The few files that answer it, from the repository root or absolute'),
        details: z.string().optional().describe('What the paths do not tell, such as function names or pitfalls'),
      }),
      annotations: { destructiveHint: false, idempotentHint: true, openWorldHint: false },
    },
    ({ question, files, details = '' }) =>
      answer(async (memory, checkout) => {
        const { id } = await memory.chart(checkout, { question, files, details, ...author });
        return `Charted as ${id}.`;
      }),
  );

  server.registerTool(
    'unchart',
    {
      description: "Remove a chart that is wrong from the project's memory.",
      inputSchema: z.object({ id: z.string().describe('The id that ask or chart gave, or the key of one version') }),
      annotations: { openWorldHint: false },
    },
    ({ id }) =>
      answer(async (memory, checkout) => {
        await memory.unchart(checkout, id);
        return `Removed ${id}.`;
      }),
  );

  return server;
}
