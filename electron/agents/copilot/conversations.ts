import path from 'node:path';
import { z } from 'zod';
import { Refusal } from '../../base/refusal';
import type { ForkRequest, HeadlessRequest, ListedConversation } from '../common/adapter';
import { pickRecords, requireCut, TURN_IS_GONE } from '../signals/conversations';
import { CONTENT_LENGTH, jsonRpc } from '../signals/json-rpc';
import { agentFolder } from '../signals/files';
import { matching } from '../signals/records';
import { parseEvent } from './events';

const OPENINGS = ['user.message', 'system.notification', 'tool.user_requested'];

/** A bookmark names the last of these in its turn. */
function openingId(raw: unknown) {
  const event = parseEvent(raw);
  return event && !event.agentId && OPENINGS.includes(event.type) ? event.id : undefined;
}

const startServer = ({ start }: HeadlessRequest) =>
  jsonRpc(start(['--headless', '--stdio', '--no-auto-update']), CONTENT_LENGTH);

export async function fork(request: ForkRequest): Promise<string> {
  const { conversation, upTo } = request;
  const folder = path.join(agentFolder(request, 'COPILOT_HOME', '.copilot'), 'session-state');
  const openingsOf = (id: string) => pickRecords(path.join(folder, id, 'events.jsonl'), openingId);
  const server = startServer(request);
  const openings = upTo ? await openingsOf(conversation) : [];
  if (upTo && !openings.includes(upTo)) throw new Refusal(TURN_IS_GONE);
  // The copy ends before this event.
  const copy = { sessionId: conversation, toEventId: upTo && openings[openings.indexOf(upTo) + 1] };
  const { sessionId } = await server.call('sessions.fork', copy, z.object({ sessionId: z.string() }));
  if (upTo) requireCut((await openingsOf(sessionId)).at(-1) === upTo);
  return sessionId;
}

const session = z.object({
  sessionId: z.string(),
  summary: z.string(),
  modifiedTime: z.string(),
  context: z.object({ cwd: z.string() }),
});

export async function conversations(request: HeadlessRequest): Promise<ListedConversation[]> {
  const { sessions } = await startServer(request).call(
    'sessions.list',
    {},
    z.object({ sessions: z.array(z.unknown()) }),
  );
  return matching(session, sessions).map(({ sessionId: id, summary: title, modifiedTime, context }) => ({
    id,
    title,
    folder: context.cwd,
    updatedAt: Date.parse(modifiedTime),
  }));
}
