import { z } from 'zod';
import { parseJson } from '../signals/files';
import type { Interpreter } from '../signals/follow';
import { asWritten } from '../signals/prompt-text';
import { LeftCommands, type CommandList } from '../signals/left-commands';
import { withTabs } from './paste';
import { StatusReports } from '../signals/status-report';
import { parseRecord, subagentNews, type Item, type Payload } from './records';
import { readStep } from './steps';

export type CodexSignal =
  | { report: string }
  | CommandList
  /** A snapshot is about to be taken for a submit key. These commands are running, if any. */
  | { beforeSubmit: CommandList | null }
  | { thread: string; subagent: boolean; record: unknown };

/** Triggers of a task that the user's own message follows. */
const USER_TRIGGERS = ['user', 'queue'];

const apiError = z.object({ error: z.object({ message: z.string() }) });

export const interpretCodex: Interpreter<CodexSignal> = (report) => {
  const reports = new StatusReports();
  /** Codex's own unit of work, which is a turn only once it has a prompt: compaction is a task too. */
  let task: { id?: string; isTurn: boolean; model?: string; calledTool?: boolean } | undefined;
  const commands = new LeftCommands(report);
  /** A goal makes Codex start one turn after another. The user starts the first. */
  let goal = { objective: '', begun: true };
  /** The slash command that the next message belongs to. */
  let command = '';

  function prompt(thread: string, text: string, from: 'user' | 'agent' = 'user') {
    if (!task) return;
    if (!task.isTurn) commands.turnBegins();
    task.isTurn = true;
    report.prompt(text, from);
    commands.markOverlap();
    report.details({ model: task.model });
    report.bookmark(thread, task.id);
    report.conversation(thread);
  }

  function readItem(thread: string, item: Item) {
    switch (item.type) {
      case 'EnteredReviewMode':
        command = '/review ';
        return;
      case 'UserMessage':
        prompt(thread, command + withTabs(asWritten(item.content)));
        command = '';
        return;
      case 'AgentMessage':
        if (!task?.isTurn) prompt(thread, '', 'agent');
        return report.details({ reply: item.content });
      case 'CommandExecution':
        if (item.source === 'user_shell' && !task?.isTurn) prompt(thread, `!${item.command.at(-1)}`);
        return;
      case 'ContextCompaction':
        return report.localCommand();
      default:
    }
  }

  function readMain(thread: string, payload: Payload) {
    switch (payload.type) {
      case 'task_started': {
        task = { id: payload.turn_id, isTurn: false };
        const trigger = payload.turn_attribution?.turn_trigger;
        if (trigger === 'goal') {
          prompt(thread, `/goal ${goal.objective}`.trim(), goal.begun ? 'agent' : 'user');
          goal.begun = true;
        } else if (trigger && !USER_TRIGGERS.includes(trigger)) prompt(thread, '', 'agent');
        return;
      }
      case 'thread_goal_updated':
        if (payload.goal.objective !== goal.objective) goal = { objective: payload.goal.objective, begun: false };
        return;
      case 'turn_context':
        if (task) task.model = payload.model;
        return;
      case 'tool_call':
        if (task) task.calledTool = true;
        return;
      case 'item_completed':
        readItem(thread, payload.item);
        // A command of an earlier turn, such as a server, is recorded when it ends.
        if (payload.item.type !== 'CommandExecution' || payload.turn_id === task?.id)
          readStep(report, payload.item, false);
        return;
      case 'token_usage_record': {
        if (!task?.isTurn) return;
        report.usage(payload.turn_id, payload.turn_token_usage);
        return report.details({ model: payload.model });
      }
      case 'task_complete':
        if (!task?.isTurn) return;
        commands.taskEnded(payload.error && task.calledTool ? 'failed' : 'done');
        if (!payload.error) return report.ending({ outcome: 'done' });
        return report.ending({ outcome: 'failed', error: errorText(payload.error.message) });
      case 'turn_aborted':
        if (!task?.isTurn) return;
        report.ending({ outcome: 'interrupted' });
        commands.taskEnded(task.calledTool ? 'interrupted' : 'done');
    }
  }

  function readSubagent(thread: string, payload: Payload) {
    if (payload.type === 'task_started') report.workers.add(thread);
    if (payload.type === 'task_complete' || payload.type === 'turn_aborted') {
      report.workers.delete(thread);
      commands.taskEnded();
    }
    // Its rollout can also hold its parent's records.
    if (!('thread_id' in payload) || payload.thread_id !== thread) return;
    if (payload.type === 'item_completed') readStep(report, payload.item, true);
    else report.usage(payload.turn_id, payload.turn_token_usage);
  }

  return (signal) => {
    if ('report' in signal) {
      reports.read(signal.report);
      if (reports.status) report.status(reports.status);
      return;
    }
    if ('commands' in signal) return commands.read(signal);
    if ('beforeSubmit' in signal) {
      if (signal.beforeSubmit) commands.read(signal.beforeSubmit);
      return commands.baselineFollows();
    }
    const { thread, subagent, record } = signal;
    const payload = parseRecord(record);
    if (!payload) return;
    // Codex says "done" while its subagents still work. If one fails, only its own rollout says so.
    const news = subagentNews(thread, payload);
    if (news?.kind === 'started') report.workers.add(news.thread);
    if (news?.kind === 'completed' || news?.kind === 'interrupted') report.workers.delete(news.thread);
    if (!subagent) readMain(thread, payload);
    else readSubagent(thread, payload);
  };
};

/** Codex passes on the body of an HTTP error as it came. */
const errorText = (message: string) => apiError.safeParse(parseJson(message)).data?.error.message ?? message;
