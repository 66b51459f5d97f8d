import { createMcpHandler } from '@modelcontextprotocol/server';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { memoryTools } from './mcp-tools';

const MAX_BODY_BYTES = 1024 * 1024;

/** Answers one request of MCP's streamable HTTP transport. Nothing is kept between requests. */
export async function serveMcp(
  request: IncomingMessage,
  response: ServerResponse,
  ...tools: Parameters<typeof memoryTools>
): Promise<void> {
  const handler = createMcpHandler(() => memoryTools(...tools), { maxRequestBodySize: MAX_BODY_BYTES });
  response.once('close', () => void handler.close().catch(console.error));
  const answer = await handler.fetch(
    new Request(`http://127.0.0.1${request.url}`, {
      method: request.method,
      headers: Object.entries(request.headers).map(([name, value]): [string, string] => [name, String(value)]),
      body: request.method === 'POST' ? (Readable.toWeb(request) as ReadableStream) : null,
      duplex: 'half',
    } as RequestInit),
  );
  // What is left of a refused body must not be read as the next request.
  if (!request.complete) response.setHeader('Connection', 'close');
  response.writeHead(answer.status, Object.fromEntries(answer.headers));
  // The pipe fails only when the agent hangs up, as on Esc.
  await pipeline(answer.body ?? [], response).catch(() => {});
}
