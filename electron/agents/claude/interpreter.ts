import type { Interpreter } from '../signals/follow';
import { asWritten, tagged } from '../signals/prompt-text';
import { StatusReports } from '../signals/status-report';
import type { Status, TurnReporter } from '../signals/turn-reporter';
import { subagentUsage, transcriptRow, type Row } from './rows';
import { readSteps } from './steps';

export type ClaudeSignal =
  /** From the terminal. */
  | { report: string }
  /** The `status` in the process file. */
  | { activity: string }
  | { conversation: string; row: unknown }
  /** From a subagent's own transcript. */
  | { subagentRow: unknown };

const ACTIVITIES: Record<string, Status> = {
  busy: { state: 'working' },
  waiting: { state: 'blocked', on: 'question' },
  idle: { state: 'resting' },
  shell: { state: 'resting' },
};

export const interpretClaude: Interpreter<ClaudeSignal> = (report) => {
  const reports = new StatusReports();
  let activity = '';

  return (signal) => {
    if ('row' in signal) return readRow(report, signal.conversation, signal.row);
    if ('subagentRow' in signal) return readSubagentRow(report, signal.subagentRow);
    if ('report' in signal) reports.read(signal.report);
    else activity = signal.activity;
    // The terminal is told "working" for as long as a background command runs, which for a server is for ever.
    const onlyCommands = activity === 'shell' && reports.status?.state === 'working';
    const status = (onlyCommands ? undefined : reports.status) ?? ACTIVITIES[activity];
    if (status) report.status(status);
  };
};

function readRow(report: TurnReporter, conversation: string, raw: unknown) {
  const row = transcriptRow.safeParse(raw).data;
  switch (row?.type) {
    case 'user':
    case 'assistant':
      if (row.type === 'user') readUser(report, conversation, row);
      else readAssistant(report, row);
      readSteps(report, raw, false);
      return report.bookmark(conversation, row.uuid);
    case 'attachment':
      if (row.attachment.origin?.kind === 'human') report.prompt(typedText(row.attachment.prompt));
      return;
    case 'system':
      if (row.subtype === 'local_command') report.localCommand();
      // With subagents pending, the turn goes on until the agent has answered their reports.
      if (row.subtype === 'turn_duration' && !row.pendingBackgroundAgentCount) report.finish();
      return;
    default:
  }
}

function readSubagentRow(report: TurnReporter, raw: unknown) {
  const message = subagentUsage.safeParse(raw).data?.message;
  if (message) report.usage(message.id, message.usage);
  readSteps(report, raw, true);
}

/** Only prompts have an `origin`. Tool results, command output and notices are `user` rows too. */
function readUser(report: TurnReporter, conversation: string, { origin, message: { content } }: Row<'user'>) {
  if (origin?.kind === 'human') report.prompt(typedText(content));
  else if (origin) report.prompt(tagged('summary', content) ?? content.trim(), 'agent');
  else if (content.startsWith('<bash-input>')) report.prompt(`!${tagged('bash-input', content)}`);
  else {
    if (content.startsWith('[Request interrupted by user')) report.ending({ outcome: 'interrupted' });
    if (content.startsWith('<local-command-stdout>')) report.localCommand();
    return;
  }
  report.conversation(conversation);
}

function readAssistant(report: TurnReporter, { isApiErrorMessage, message }: Row<'assistant'>) {
  const { id, model, content, usage } = message;
  if (isApiErrorMessage) return report.ending({ outcome: 'failed', error: content });
  if (model === '<synthetic>') return;
  report.ending(undefined);
  report.details({ reply: content, model });
  if (!usage) return;
  // Each block of a message is a row of its own, and repeats the usage.
  report.usage(id, usage);
}

/** A prompt without the markup that Claude Code gives to slash commands and long pastes. */
function typedText(content: string): string {
  const command = content.startsWith('<command-') && tagged('command-name', content);
  if (command) return `${command} ${tagged('command-args', content) ?? ''}`.trim();
  return asWritten(content.replace(/\n?<\/?pasted_content id="\w+">\n?/g, '\n'));
}
