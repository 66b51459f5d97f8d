import { existsSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import type { AgentTerminal } from '../common/adapter';
import { ConversationLogs } from '../signals/conversation-logs';
import { listFolder, readJson, RecordTail } from '../signals/files';
import type { Source } from '../signals/follow';
import { STATUS_OSC } from '../signals/status-report';
import type { ClaudeSignal } from './interpreter';
import { startsSubagent } from './steps';

/** `sessions/<pid>.json`, which a running Claude Code keeps up to date. */
const processFile = z.object({ sessionId: z.string(), startedAt: z.number(), status: z.string().optional() });

/** The process is started a moment before it is followed. */
const SPAWN_LAG_MS = 1000;

/** Follows the terminal's status reports, the process file, and the transcript that the latter names. */
export function claudeSource(
  config: string,
  firstId: string | undefined,
  { pid, screen }: AgentTerminal,
  push: (signal: ClaudeSignal) => void,
): Source<ClaudeSignal> {
  const readProcess = processReader(path.join(config, 'sessions'), pid, firstId);
  const logs = new ConversationLogs((id) => findTranscript(path.join(config, 'projects'), id));
  const open = (id: string) => ({ id, tail: logs.open(id) });
  let current = firstId === undefined ? undefined : open(firstId);
  let activity: string | undefined;
  let owesFirstReport = false;
  let hasSubagents = false;
  const subagents = new Map<string, RecordTail>();

  const reports = screen.onOsc(STATUS_OSC, (report) => {
    owesFirstReport = report === '?' && activity === undefined;
    // Claude Code reports only to a terminal that answers.
    if (report === '?') screen.reply(`\x1b]${STATUS_OSC};?\x1b\\`);
    else push({ report });
  });

  function rows(): ClaudeSignal[] {
    if (!current) return [];
    const { id, tail } = current;
    const { records } = tail.read();
    hasSubagents ||= records.some(startsSubagent);
    const mayHaveWritten = hasSubagents && tail.file && (records.length > 0 || activity !== 'idle');
    const theirs = mayHaveWritten
      ? subagentRows(path.join(tail.file.replace(/\.jsonl$/, ''), 'subagents'), tail.since)
      : [];
    return [...records.map((row) => ({ conversation: id, row })), ...theirs];
  }

  function subagentRows(folder: string, since: number): ClaudeSignal[] {
    return listFolder(folder).flatMap((name) => {
      const file = path.join(folder, name);
      if (name.endsWith('.jsonl') && !subagents.has(file)) subagents.set(file, new RecordTail(() => file, since));
      return (
        subagents
          .get(file)
          ?.read()
          .records.map((subagentRow) => ({ subagentRow })) ?? []
      );
    });
  }

  return {
    poll() {
      const signals: ClaudeSignal[] = [];
      const process = readProcess();
      // The question about an extra folder comes before that report and has none, yet an Enter would answer it.
      if (owesFirstReport && !process && screen.lines().some((line) => /^\s*enter to confirm/i.test(line))) {
        owesFirstReport = false;
        signals.push({ report: 'state=blocked:kind=permission' });
      }
      if (process?.status && process.status !== activity) signals.push({ activity: (activity = process.status) });
      if (process && process.sessionId !== current?.id) {
        signals.push(...rows());
        current = open(process.sessionId);
      }
      return [...signals, ...rows()];
    },
    close: () => reports.dispose(),
  };
}

/** Behind a launcher or a `.cmd` shim the pid is another, so the file is also known by its first conversation. */
function processReader(folder: string, pid: number, firstId: string | undefined) {
  const launchedAt = Date.now() - SPAWN_LAG_MS;
  const read = (name: string) => {
    const process = processFile.safeParse(readJson(path.join(folder, name))).data;
    return process && process.startedAt >= launchedAt ? process : undefined;
  };
  const isOurs = (name: string) => firstId !== undefined && name.endsWith('.json') && read(name)?.sessionId === firstId;
  let found: string | undefined;
  return () => {
    found ??= read(`${pid}.json`) ? `${pid}.json` : listFolder(folder).find(isOurs);
    return found === undefined ? undefined : read(found);
  };
}

/** A conversation that is resumed from another folder goes on in its first file, so the folder says nothing. */
export function findTranscript(projects: string, id: string): string | undefined {
  return listFolder(projects)
    .map((project) => path.join(projects, project, `${id}.jsonl`))
    .find((file) => existsSync(file));
}
