import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { Refusal } from '../../base/refusal';
import { collect, type Program } from '../../process';
import type { ForkRequest, HeadlessRequest, ListedConversation } from '../common/adapter';
import { MOST_LISTED, requireCut, TURN_IS_GONE } from '../signals/conversations';
import { parseJson } from '../signals/files';
import { linesOf } from '../signals/stream-lines';
import { ask, planServer } from './server';

const ANSWER_MS = 60_000;

const messages = z.array(z.object({ info: z.object({ id: z.string(), role: z.string() }) }));
const session = z.object({ id: z.string(), directory: z.string() });

async function listening({ child, ended }: Program) {
  for await (const line of linesOf(child.stdout.iterator({ destroyOnReturn: false })))
    if (line.includes('listening')) return void child.stdout.resume();
  throw (await ended).failure();
}

export async function fork(request: ForkRequest): Promise<string> {
  const { conversation, upTo, cwd, signal } = request;
  const server = await planServer([], request.env);
  const serve = ['serve', '--port', String(server.port), '--hostname', '127.0.0.1'];
  await listening(request.start(serve, { OPENCODE_SERVER_PASSWORD: server.password }));
  const send = (path: string, body?: object) => ask(server, path, signal, { body, timeoutMs: ANSWER_MS });
  const promptsOf = async (id: string) =>
    messages
      .parse(await json(await send(`/session/${id}/message`)))
      .flatMap(({ info }) => (info.role === 'user' ? info.id : []));

  const prompts = await promptsOf(conversation);
  const kept = upTo ? prompts.indexOf(upTo) + 1 : prompts.length;
  if (upTo && kept === 0) throw new Refusal(TURN_IS_GONE);
  // The copy ends before this message, and its own have new ids.
  const { id } = session.parse(await json(await send(`/session/${conversation}/fork`, { messageID: prompts[kept] })));
  // Its tools would otherwise go on working in the original's folder.
  (await send('/experimental/control-plane/move-session', { sessionID: id, destination: { directory: cwd } })).resume();
  if (session.parse(await json(await send(`/session/${id}`))).directory !== cwd)
    throw new Refusal('The copy stayed in the original’s folder.');
  requireCut((await promptsOf(id)).length === kept);
  return id;
}

const listed = z.array(session.extend({ title: z.string(), updated: z.number() }));

/** It lists those of all worktrees of the repository that it starts in, and prints nothing if there are none. */
export async function conversations({ start }: HeadlessRequest): Promise<ListedConversation[]> {
  const { output } = await collect(start(['session', 'list', '--format', 'json', '--max-count', String(MOST_LISTED)]));
  return listed
    .parse(parseJson(output.toString()) ?? [])
    .map(({ id, title, directory: folder, updated: updatedAt }) => ({ id, title, folder, updatedAt }));
}
