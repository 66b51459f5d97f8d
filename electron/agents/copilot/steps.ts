import { commandEnd, type TurnReporter } from '../signals/turn-reporter';
import type { LoggedEvent } from './events';

const SHELL_TRAILER = /\n?<shellId: [^>]*>\s*$/;

export function readStep(report: TurnReporter, { type, data, agentId }: LoggedEvent): void {
  const bySubagent = !!agentId;
  if (type === 'tool.execution_start') {
    const { toolCallId: id, toolName: tool, arguments: given } = data;
    if (/^(bash|powershell)$/.test(tool) && given.command) report.stepBegan(id, 'command', given.command, bySubagent);
    // The tool can return while its subagent works on, so the two have different ids.
    if (tool === 'task') report.stepBegan(`subagent ${id}`, 'subagent', given.description ?? '', bySubagent);
  } else if (type === 'tool.execution_complete') {
    const { toolCallId: id, success, result, error, shellExecution, fileEdits } = data;
    const ended = commandEnd(shellExecution?.exitCode, result?.content.replace(SHELL_TRAILER, ''));
    report.stepEnded(id, success === false ? { outcome: 'failed', output: error?.message } : ended);
    // Each model has its own tools for editing, and all of them report these.
    for (const { path } of fileEdits) {
      report.stepBegan(id + path, 'edit', path, bySubagent);
      report.stepEnded(id + path, { outcome: 'ok' });
    }
  } else if (type === 'subagent.completed' || type === 'subagent.failed') {
    report.stepEnded(`subagent ${data.toolCallId}`, { outcome: type === 'subagent.completed' ? 'ok' : 'failed' });
  }
}
