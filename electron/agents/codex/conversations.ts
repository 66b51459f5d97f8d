import { z } from 'zod';
import type { ForkRequest, HeadlessRequest, ListedConversation } from '../common/adapter';
import { MOST_LISTED, requireCut } from '../signals/conversations';
import { JSON_LINES, jsonRpc } from '../signals/json-rpc';

const forked = z.object({ thread: z.object({ id: z.string() }) });
const turns = z.object({ data: z.array(z.object({ id: z.string() })) });

const threads = z.object({
  data: z.array(z.object({ id: z.string(), preview: z.string(), cwd: z.string(), updatedAt: z.number() })),
});

async function startServer(request: HeadlessRequest) {
  const server = jsonRpc(request.start(['app-server']), JSON_LINES);
  await server.call('initialize', { clientInfo: { name: 'turnwise', version: '1' } }, z.unknown());
  server.notify('initialized');
  return server;
}

export async function fork(request: ForkRequest): Promise<string> {
  const { conversation: threadId, upTo: lastTurnId, cwd } = request;
  const server = await startServer(request);
  const { thread } = await server.call('thread/fork', { threadId, lastTurnId, cwd, excludeTurns: true }, forked);
  const newest = { threadId: thread.id, limit: 1, sortDirection: 'desc' };
  if (lastTurnId) requireCut((await server.call('thread/turns/list', newest, turns)).data[0]?.id === lastTurnId);
  return thread.id;
}

/** Its own filter knows no subfolders, so the newest of all threads are asked for too. */
export async function conversations(request: HeadlessRequest, folders: string[]): Promise<ListedConversation[]> {
  const server = await startServer(request);
  const listed = new Map<string, ListedConversation>();
  for (const cwd of [folders, undefined]) {
    const { data } = await server.call('thread/list', { cwd, limit: MOST_LISTED, useStateDbOnly: true }, threads);
    for (const { id, preview: title, cwd: folder, updatedAt } of data)
      listed.set(id, { id, title, folder, updatedAt: updatedAt * 1000 });
  }
  return [...listed.values()];
}
