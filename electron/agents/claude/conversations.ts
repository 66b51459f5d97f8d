import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { Refusal } from '../../base/refusal';
import { collect } from '../../process';
import type { ForkRequest, HeadlessRequest, ListedConversation } from '../common/adapter';
import { MOST_LISTED, pickRecords, requireCut } from '../signals/conversations';
import { agentFolder, listFolder } from '../signals/files';
import { text, transcriptRow } from './rows';
import { findTranscript } from './source';

const projectsOf = (request: HeadlessRequest) =>
  path.join(agentFolder(request, 'CLAUDE_CONFIG_DIR', '.claude'), 'projects');

export async function fork(request: ForkRequest): Promise<string> {
  const { conversation, upTo, name } = request;
  const id = randomUUID();
  const copy = [
    '--resume',
    conversation,
    '--fork-session',
    '--session-id',
    id,
    ...(upTo ? ['--resume-session-at', upTo] : []),
  ];
  // With no input it saves nothing, and this command asks no model.
  const input = `/rename ${name.replace(/\s+/g, ' ')}`;
  await collect(request.start(['--print', '--safe-mode', '--strict-mcp-config', ...copy]), { input });

  const file = findTranscript(projectsOf(request), id);
  if (!file) throw new Refusal('It saved no copy.');
  /** The rows of that command are neither a prompt nor a reply. */
  const idOfTalk = (raw: unknown) => {
    const row = transcriptRow.safeParse(raw).data;
    if (row?.type !== 'user' && row?.type !== 'assistant') return undefined;
    const isTalk = row.type === 'user' ? row.origin : row.message.model !== '<synthetic>';
    return isTalk || row.uuid === upTo ? row.uuid : undefined;
  };
  if (upTo) requireCut((await pickRecords(file, idOfTalk)).at(-1) === upTo);
  return id;
}

const firstPrompt = z.object({
  cwd: z.string(),
  origin: z.object({ kind: z.literal('human') }),
  message: z.object({ content: text }),
});

/** Claude Code has no command for this. It files a transcript under its folder's path, with dashes for all marks. */
export async function conversations(request: HeadlessRequest, folders: string[]): Promise<ListedConversation[]> {
  const [projects, starts] = [
    projectsOf(request),
    folders.map((folder) => folder.replace(/[^a-zA-Z0-9]/g, '-').slice(0, 200)),
  ];
  const files = listFolder(projects)
    .filter((name) => starts.some((start) => name.startsWith(start)))
    .flatMap((name) => listFolder(path.join(projects, name)).map((file) => path.join(projects, name, file)))
    .filter((file) => file.endsWith('.jsonl'))
    .map((file) => ({ file, updatedAt: Math.round(statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) }));
  const listed: ListedConversation[] = [];
  for (const { file, updatedAt } of files.sort((a, b) => b.updatedAt - a.updatedAt).slice(0, MOST_LISTED)) {
    const [first] = await pickRecords(file, (raw) => firstPrompt.safeParse(raw).data, 1).catch(() => []);
    if (first)
      listed.push({ id: path.basename(file, '.jsonl'), title: first.message.content, folder: first.cwd, updatedAt });
  }
  return listed;
}
