import type { Interpreter } from '../signals/follow';
import { asWritten, tagged } from '../signals/prompt-text';
import type { Dialog, TurnEnd } from '../signals/turn-reporter';
import { parseEvent, type LoggedEvent } from './events';
import { readStep } from './steps';

export type CopilotSignal =
  /** What the screen shows before the first prompt. */
  | { startup: 'trust' | 'ready' }
  /** From the terminal: `4;3;0` while busy, `4;0;0` when idle. */
  | { progress: string }
  | { title: string }
  /** The conversation now on screen, which is the only one that `progress` speaks of. */
  | { foreground: string }
  | { conversation: string; event: unknown }
  /** A conversation's log was written anew. */
  | { rewritten: string };

/** Tools that wait for an answer from the user. */
const QUESTION_TOOLS = ['ask_user', 'exit_plan_mode'];

export const interpretCopilot: Interpreter<CopilotSignal> = (report) => {
  let ready = false;
  let busy = false;
  let awaitsOnlyCommands = false;
  let foreground: string | undefined;
  /** Conversations whose logs show them in the middle of a prompt. */
  const unfinished = new Set<string>();
  const subagents = new Set<string>();
  const dialogs = new Map<string, Dialog>();

  function begin(conversation: string, eventId: string, prompt: string, from: 'user' | 'agent' = 'user') {
    report.prompt(prompt, from);
    report.bookmark(conversation, eventId);
    report.conversation(conversation);
    unfinished.add(conversation);
  }

  function end(conversation: string, ending: TurnEnd) {
    if (!unfinished.delete(conversation)) return;
    dialogs.clear();
    subagents.clear();
    report.ending(ending);
  }

  /** Subagents ask the user just as the main agent does. */
  function trackWaiting({ type, data }: LoggedEvent) {
    if (type === 'permission.requested') dialogs.set(data.requestId, 'permission');
    if (type === 'permission.completed') dialogs.delete(data.requestId);
    if (type === 'tool.execution_start' && QUESTION_TOOLS.includes(data.toolName)) {
      dialogs.set(data.toolCallId, 'question');
    }
    if (type === 'tool.execution_complete') dialogs.delete(data.toolCallId);
    if (type === 'subagent.started') subagents.add(data.toolCallId);
    if (type === 'subagent.completed' || type === 'subagent.failed') subagents.delete(data.toolCallId);
  }

  function readMain(conversation: string, { type, id, data }: LoggedEvent) {
    switch (type) {
      case 'user.message':
        return begin(
          conversation,
          id,
          asWritten(data.content),
          data.source && data.source !== 'user' ? 'agent' : 'user',
        );
      case 'system.notification':
        return begin(conversation, id, tagged('system_notification', data.content) ?? data.content, 'agent');
      case 'tool.user_requested':
        return begin(conversation, id, `!${data.arguments.command}`);
      case 'tool.execution_complete':
        if (data.isUserRequested) end(conversation, { outcome: 'done' });
        return;
      // Copilot CLI's "turn" is one request to the model.
      case 'assistant.turn_start':
        unfinished.add(conversation);
        return report.ending(undefined);
      case 'assistant.message':
        report.details({ reply: data.content, model: data.model });
        if (data.toolRequests.length === 0 && subagents.size === 0) end(conversation, { outcome: 'done' });
        return;
      case 'session.error':
        return end(conversation, { outcome: 'failed', error: data.message });
      case 'abort':
        // The part of a reply that had come is logged first, and looks like a whole one.
        unfinished.add(conversation);
        return end(conversation, { outcome: 'interrupted' });
      case 'session.shutdown':
        return end(conversation, { outcome: 'interrupted' });
      default:
    }
  }

  function read(signal: CopilotSignal) {
    if ('startup' in signal) {
      if (signal.startup === 'trust') dialogs.set('trust', 'permission');
      else dialogs.delete('trust');
      ready ||= signal.startup === 'ready';
    } else if ('progress' in signal) {
      if (!signal.progress.startsWith('4;')) return;
      busy = !signal.progress.startsWith('4;0');
      ready = true;
      dialogs.delete('trust');
      if (!busy && report.workers.size === 0) dialogs.clear();
    } else if ('title' in signal) awaitsOnlyCommands = signal.title.includes(' - Waiting for background shells - ');
    else if ('foreground' in signal) foreground = signal.foreground;
    // An interrupt before any output takes the prompt out of the log again.
    else if ('rewritten' in signal) end(signal.rewritten, { outcome: 'interrupted' });
    else {
      const event = parseEvent(signal.event);
      if (!event) return;
      trackWaiting(event);
      readStep(report, event);
      if (event.type === 'session.usage_record') report.usage(event.id, event.data.usage);
      if (!event.agentId) readMain(signal.conversation, event);
    }
  }

  return (signal) => {
    read(signal);
    // After `/new` the old conversation works on, unseen by the progress reports.
    report.workers.clear();
    for (const conversation of unfinished) if (conversation !== foreground) report.workers.add(conversation);
    const [dialog] = dialogs.values();
    // Copilot stays busy for as long as a background command runs, which for a server is for ever.
    const working = busy && !(awaitsOnlyCommands && subagents.size === 0);
    if (dialog) report.status({ state: 'blocked', on: dialog });
    else if (ready) report.status({ state: working ? 'working' : 'resting' });
  };
};
