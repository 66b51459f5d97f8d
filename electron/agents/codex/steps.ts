import { commandEnd, type TurnReporter } from '../signals/turn-reporter';
import type { Item } from './records';

/** Codex records a command or an edit only once it is over. */
export function readStep(report: TurnReporter, item: Item, bySubagent: boolean): void {
  if (item.type === 'CommandExecution' && item.id) {
    const { id, command, status, exit_code: exitCode, aggregated_output: output } = item;
    report.stepBegan(id, 'command', command.at(-1) ?? '', bySubagent);
    report.stepEnded(id, status === 'declined' ? { outcome: 'failed' } : commandEnd(exitCode, output ?? ''));
  } else if (item.type === 'FileChange') {
    for (const file of Object.keys(item.changes)) {
      report.stepBegan(item.id + file, 'edit', file, bySubagent);
      report.stepEnded(item.id + file, {
        outcome: item.status === 'completed' ? 'ok' : 'failed',
        output: item.stderr ?? '',
      });
    }
  } else if (item.type === 'SubAgentActivity') {
    const { kind, agent_thread_id: id, agent_path: name } = item;
    if (kind === 'started') report.stepBegan(id, 'subagent', name?.split('/').at(-1) ?? '', bySubagent);
    if (kind === 'completed') report.stepEnded(id, { outcome: 'ok' });
  }
}
