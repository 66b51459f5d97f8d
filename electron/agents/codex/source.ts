import path from 'node:path';
import type { AgentTerminal } from '../common/adapter';
import { ConversationLogs } from '../signals/conversation-logs';
import { listFolder, type RecordTail } from '../signals/files';
import type { Source } from '../signals/follow';
import { STATUS_OSC } from '../signals/status-report';
import type { CodexSignal } from './interpreter';
import { parseRecord, subagentNews } from './records';
import { runningTerminals } from './terminals';

/** The title holds only the start of the thread's id. */
const ID_PREFIX = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{5}/;
const ID_LENGTH = 36;
const DAY_MS = 24 * 60 * 60 * 1000;

/** Follows the terminal's status reports, the rollout of the thread that the title names, and those of its subagents. */
export function codexSource(
  rollouts: string,
  { screen }: AgentTerminal,
  push: (signal: CodexSignal) => void,
): Source<CodexSignal> {
  const logs = new ConversationLogs((prefix) => findRollout(rollouts, prefix));
  const subagents = new Map<string, RecordTail>();
  let shown: { prefix: string; tail: RecordTail } | undefined;
  const left: CodexSignal[] = [];
  /** Set by an interrupt, with the count of running commands that was last reported since. */
  let interrupted: { terminals?: number } | undefined;

  function read(tail: RecordTail, subagent: boolean): CodexSignal[] {
    const { records } = tail.read();
    const thread = path.basename(tail.file ?? '', '.jsonl').slice(-ID_LENGTH);
    for (const record of records) {
      const payload = parseRecord(record);
      if (!subagent && payload?.type === 'turn_aborted') interrupted = {};
      const child = subagentNews(thread, payload)?.thread;
      if (child && !subagents.has(child)) subagents.set(child, logs.open(child));
    }
    return records.map((record) => ({ thread, subagent, record }));
  }

  function countTerminals(): CodexSignal[] {
    if (!interrupted || interrupted.terminals === 0) return [];
    const terminals = runningTerminals(screen);
    if (terminals === undefined || terminals === interrupted.terminals) return [];
    interrupted.terminals = terminals;
    return [{ terminals }];
  }

  const listeners = [
    screen.onOsc(STATUS_OSC, (report) => push({ report, terminals: runningTerminals(screen) })),
    screen.xterm.onTitleChange((title) => {
      const prefix = ID_PREFIX.exec(title)?.[0];
      if (!prefix || prefix === shown?.prefix || [...subagents.keys()].some((id) => id.startsWith(prefix))) return;
      if (shown) left.push(...read(shown.tail, false));
      shown = { prefix, tail: logs.open(prefix) };
    }),
  ];

  return {
    poll: () => [
      ...left.splice(0),
      ...(shown ? read(shown.tail, false) : []),
      ...[...subagents.values()].flatMap((tail) => read(tail, true)),
      ...countTerminals(),
    ],
    close: () => listeners.forEach((listener) => listener.dispose()),
  };
}

/** Rollouts are filed under the local day on which their thread began, and the id starts with that time. */
function findRollout(rollouts: string, prefix: string): string | undefined {
  const began = Number.parseInt(prefix.replace('-', '').slice(0, 12), 16);
  if (Number.isNaN(began)) return undefined;
  return [began, began - DAY_MS, began + DAY_MS]
    .map((time) => path.join(rollouts, ...new Date(time).toISOString().slice(0, 10).split('-')))
    .flatMap((folder) => listFolder(folder).map((name) => path.join(folder, name)))
    .find((file) => file.endsWith('.jsonl') && path.basename(file).includes(prefix));
}
