import path from 'node:path';
import type { AgentTerminal } from '../common/adapter';
import { ConversationLogs } from '../signals/conversation-logs';
import { listFolder, type RecordTail } from '../signals/files';
import type { Source } from '../signals/follow';
import { STATUS_OSC } from '../signals/status-report';
import type { CodexSignal } from './interpreter';
import { parseRecord, subagentNews } from './records';
import { commandFinder } from './running-commands';

/** The title holds only the start of the thread's id. */
const ID_PREFIX = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{5}/;
const ID_LENGTH = 36;
const DAY_MS = 24 * 60 * 60 * 1000;

/** How often commands are listed while a turn may be waiting for them. */
const LIST_MS = 250;

export interface CodexSource extends Source<CodexSignal> {
  baselineFollows(): void;
}

/**
 * Follows the terminal's status reports, the rollout of the thread that the title names, those of its subagents, and
 * the commands that run on after their task.
 */
export function codexSource(
  rollouts: string,
  terminal: AgentTerminal,
  push: (signal: CodexSignal) => void,
): CodexSource {
  const { screen } = terminal;
  const logs = new ConversationLogs((prefix) => findRollout(rollouts, prefix));
  const subagents = new Map<string, RecordTail>();
  let shown: { prefix: string; tail: RecordTail } | undefined;
  /** The threads that `/clear` and the like have left. Their commands run on, and are recorded there. */
  const hidden = new Map<string, RecordTail>();
  const unread: CodexSignal[] = [];
  const finder = commandFinder(terminal);
  let running = 0;
  let cutShort = false;
  let listAt = Infinity;
  let awaitsRecord = false;

  function read(tail: RecordTail, role: 'shown' | 'subagent' | 'hidden'): CodexSignal[] {
    const { records } = tail.read();
    const thread = path.basename(tail.file ?? '', '.jsonl').slice(-ID_LENGTH);
    return records.flatMap((record) => {
      const payload = parseRecord(record);
      const item = payload?.type === 'item_completed' ? payload.item : undefined;
      const endsCommand = item?.type === 'CommandExecution' && item.source !== 'user_shell';
      // Another instance may have resumed a hidden thread.
      if (role === 'hidden' && !endsCommand) return [];
      if (endsCommand && running > 0) {
        finder.commandEnded?.(thread);
        listAt = 0;
      }
      if (payload?.type === 'task_started' && role === 'shown') cutShort = false;
      if (payload?.type === 'task_complete' || payload?.type === 'turn_aborted') {
        if (role === 'shown') cutShort = payload.type === 'turn_aborted' || !!payload.error;
        finder.taskEnded?.();
        listAt = 0;
      }
      const child = subagentNews(thread, payload)?.thread;
      if (child && !subagents.has(child)) subagents.set(child, logs.open(child));
      return { thread, subagent: role === 'subagent', record };
    });
  }

  function listCommands(): CodexSignal[] {
    const list = Date.now() >= listAt && finder.list();
    if (!list) return [];
    // A command's record comes just after its end, and is a step only while its turn is open.
    awaitsRecord = listAt > 0 && list.commands.length < running && !awaitsRecord;
    if (!awaitsRecord) running = list.commands.length;
    listAt = cutShort && running > 0 ? Date.now() + LIST_MS : Infinity;
    return awaitsRecord ? [] : [list];
  }

  const listeners = [
    screen.onOsc(STATUS_OSC, (report) => {
      if (running > 0) listAt = 0;
      push({ report });
    }),
    screen.xterm.onTitleChange((title) => {
      const prefix = ID_PREFIX.exec(title)?.[0];
      if (!prefix || prefix === shown?.prefix || [...subagents.keys()].some((id) => id.startsWith(prefix))) return;
      if (shown) {
        unread.push(...read(shown.tail, 'shown'));
        hidden.set(shown.prefix, shown.tail);
      }
      hidden.delete(prefix);
      shown = { prefix, tail: logs.open(prefix) };
      finder.shown(prefix);
    }),
  ];

  return {
    poll: () => [
      ...unread.splice(0),
      ...(running > 0 ? [...hidden.values()].flatMap((tail) => read(tail, 'hidden')) : []),
      ...(shown ? read(shown.tail, 'shown') : []),
      ...[...subagents.values()].flatMap((tail) => read(tail, 'subagent')),
      ...listCommands(),
    ],
    baselineFollows: () => push({ beforeSubmit: (running > 0 && finder.list()) || null }),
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
