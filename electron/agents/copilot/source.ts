import path from 'node:path';
import type { AgentTerminal } from '../common/adapter';
import { ConversationLogs } from '../signals/conversation-logs';
import { LineTail, listFolder, type RecordTail } from '../signals/files';
import type { Source } from '../signals/follow';
import { parseEvent } from './events';
import { showsEmptyInput } from './input';
import type { CopilotSignal } from './interpreter';

const PROGRESS_OSC = 9;
/** The second comes on a resume, while the lock of the process that held the conversation still looks live. */
const START_DIALOG = /Confirm folder trust|│ Session in use +│/;
const FOREGROUND = /Registering foreground session: ([\w-]+)/;

/** Follows the terminal's progress reports and title, and the event log of each conversation that the process holds. */
export function copilotSource(
  folders: { sessions: string; logs: string },
  firstId: string | undefined,
  { screen }: AgentTerminal,
  push: (signal: CopilotSignal) => void,
): Source<CopilotSignal> {
  const logs = new ConversationLogs((id) => path.join(folders.sessions, id, 'events.jsonl'));
  const held = new Map<string, RecordTail>();
  const processLogs = new Map<string, LineTail>();
  const announced = firstId === undefined ? [] : [firstId];
  let startup: 'trust' | 'ready' | undefined;

  const listeners = [
    screen.onOsc(PROGRESS_OSC, (progress) => push({ progress })),
    screen.xterm.onTitleChange((title) => push({ title })),
  ];

  /** Copilot CLI sends no signal before its first prompt, so only the screen tells that it is ready. */
  function readStartup(): CopilotSignal[] {
    if (startup === 'ready') return [];
    const asksTrust = screen.lines().some((line) => START_DIALOG.test(line));
    const shown = asksTrust ? 'trust' : showsEmptyInput(screen) ? 'ready' : startup;
    return shown && shown !== startup ? [{ startup: (startup = shown) }] : [];
  }

  function readSwitches(): CopilotSignal[] {
    for (const name of listFolder(folders.logs).filter((name) => name.endsWith('.log'))) {
      const tail = processLogs.get(name) ?? new LineTail(path.join(folders.logs, name));
      processLogs.set(name, tail);
      announced.push(...tail.read().lines.flatMap((line) => FOREGROUND.exec(line)?.[1] ?? []));
    }
    return announced.splice(0).map((foreground) => {
      if (!held.has(foreground)) held.set(foreground, logs.open(foreground));
      return { foreground };
    });
  }

  function readEvents([conversation, tail]: [string, RecordTail]): CopilotSignal[] {
    const { records, replaced } = tail.read();
    // Once it lets a conversation go, another instance may take it up.
    if (records.some(isShutdown)) held.delete(conversation);
    return [...(replaced ? [{ rewritten: conversation }] : []), ...records.map((event) => ({ conversation, event }))];
  }

  return {
    poll: () => [...readStartup(), ...readSwitches(), ...[...held].flatMap(readEvents)],
    close: () => listeners.forEach((listener) => listener.dispose()),
  };
}

const isShutdown = (event: unknown) => parseEvent(event)?.type === 'session.shutdown';
