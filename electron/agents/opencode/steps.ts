import { commandEnd, type TurnReporter } from '../signals/turn-reporter';
import type { Part } from './events';

/** A tool's part comes again with each change of its state, and has no input while it is pending. */
export function readStep(report: TurnReporter, { tool = '', callID, state }: Part, bySubagent: boolean): void {
  if (!callID || !state || state.status === 'pending') return;
  const { status, input, output, error, metadata } = state;
  const isEdit = /^(write|(multi)?edit|(apply_)?patch)$/.test(tool);
  const kind = tool === 'bash' ? 'command' : tool === 'task' ? 'subagent' : isEdit && 'edit';
  if (!kind) return;
  const patched = metadata.files?.map(({ filePath }) => filePath);
  const texts = { command: [input.command], subagent: [input.description], edit: patched ?? [input.filePath] };
  for (const text of texts[kind].filter((one) => one !== undefined)) {
    const id = kind === 'edit' ? callID + text : callID;
    report.stepBegan(id, kind, text, bySubagent);
    if (status === 'error') report.stepEnded(id, { outcome: 'failed', output: error });
    if (status === 'completed')
      report.stepEnded(id, kind === 'command' ? commandEnd(metadata.exit, output) : { outcome: 'ok' });
  }
}
