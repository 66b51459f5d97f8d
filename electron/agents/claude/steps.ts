import { z } from 'zod';
import { matching } from '../signals/records';
import { commandEnd, type StepEnd, type TurnReporter } from '../signals/turn-reporter';
import { text } from './rows';

const row = z.object({
  message: z.object({ content: z.array(z.unknown()) }),
  /** The exit code is then not 0, or not known yet, although the result is no error. */
  toolUseResult: z
    .object({ backgroundTaskId: z.unknown(), returnCodeInterpretation: z.unknown(), isAsync: z.unknown() })
    .partial()
    .catch({}),
});

const optionalText = z.string().optional().catch(undefined);

const call = z.object({
  type: z.literal('tool_use'),
  id: z.string(),
  name: z.string(),
  input: z.object({
    command: optionalText,
    file_path: optionalText,
    notebook_path: optionalText,
    description: optionalText,
  }),
});

const result = z.object({
  type: z.literal('tool_result'),
  tool_use_id: z.string(),
  content: text.catch(''),
  is_error: z.boolean().optional(),
});

const callsIn = (raw: unknown) => matching(call, row.safeParse(raw).data?.message.content ?? []);
const isSubagent = ({ name }: { name: string }) => name === 'Agent' || name === 'Task';

export const startsSubagent = (raw: unknown) => callsIn(raw).some(isSubagent);

/** Reads the tool calls and results of a transcript's row. */
export function readSteps(report: TurnReporter, raw: unknown, bySubagent: boolean): void {
  const parsed = row.safeParse(raw).data;
  if (!parsed) return;
  for (const one of callsIn(raw)) {
    const { id, name, input } = one;
    const file = /^(Write|(Multi|Notebook)?Edit)$/.test(name) && (input.file_path ?? input.notebook_path);
    if (/^(Bash|PowerShell)$/.test(name) && input.command) report.stepBegan(id, 'command', input.command, bySubagent);
    else if (file) report.stepBegan(id, 'edit', file, bySubagent);
    else if (isSubagent(one)) report.stepBegan(id, 'subagent', input.description ?? '', bySubagent);
  }
  for (const one of matching(result, parsed.message.content))
    report.stepEnded(one.tool_use_id, endOf(one, parsed.toolUseResult));
}

/** Claude Code has no field for an exit code. */
function endOf({ content, is_error }: z.infer<typeof result>, more: z.infer<typeof row>['toolUseResult']): StepEnd {
  const exit = is_error && /^Exit code (\d+)\n?/.exec(content);
  if (exit) return commandEnd(Number(exit[1]), content.slice(exit[0].length));
  if (is_error) return { outcome: 'failed', output: content };
  // A subagent's rows lack `toolUseResult`.
  const goesOn =
    more.backgroundTaskId ?? more.isAsync ?? /^Command (running in|did not complete|was manually) /.test(content);
  if (goesOn) return { outcome: 'unknown' };
  return more.returnCodeInterpretation ? { outcome: 'ok', output: content } : commandEnd(0, content);
}
