import { z } from 'zod';
import { CHOICES, content, newId, USAGE, type Message, type Protocol } from './protocol';
import type { Action } from './script';

const request = z.object({
  text: z.object({ format: z.unknown().optional() }).optional(),
  input: z.array(
    z.object({
      type: z.string().optional(),
      role: z.string().optional(),
      call_id: z.string().optional(),
      output: z.unknown().optional(),
      content,
    }),
  ),
});

/** Codex offers most of its tools inside one that runs JavaScript. */
const throughExec = (tool: string, input: object | string) => ({
  type: 'custom_tool_call',
  name: 'exec',
  input: `text(await tools.${tool}(${JSON.stringify(input)}))`,
});

const direct = (name: string, input: object, namespace?: string) => ({
  type: 'function_call',
  name,
  namespace,
  arguments: JSON.stringify(input),
});

function codexCall(action: Action): object {
  switch (action.verb) {
    case 'write': {
      const added = action.text.replace(/\n$/, '').replace(/^/gm, '+');
      return throughExec('apply_patch', `*** Begin Patch\n*** Add File: ${action.path}\n${added}\n*** End Patch\n`);
    }
    case 'read':
      return throughExec('exec_command', { cmd: `cat ${action.path}` });
    case 'sh':
      return throughExec('exec_command', { cmd: action.command });
    case 'background':
      return throughExec('exec_command', { cmd: action.command, yield_time_ms: 250 });
    case 'ask': {
      const options = CHOICES.map((label) => ({ label, description: label }));
      const questions = [{ id: 'choice', header: 'Choice', question: action.question, options }];
      return direct('request_user_input', { questions });
    }
    case 'mcp':
      return throughExec(`mcp__${action.server}__${action.tool}`, action.input);
    case 'subagent':
      return direct(
        'spawn_agent',
        { task_name: newId('task'), message: action.prompt, fork_turns: 'none' },
        'collaboration',
      );
  }
}

/** OpenAI's Responses API, for Codex. */
export const openaiResponses: Protocol = (body) => {
  const { text, input } = request.parse(body);
  return {
    aside: text?.format !== undefined,
    messages: input.flatMap((item): Message[] => {
      if (item.call_id && item.type?.endsWith('_output'))
        return [{ from: 'tool', callId: item.call_id, result: JSON.stringify(item.output) }];
      if (item.call_id || item.role === 'assistant') return [{ from: 'model' }];
      if (item.role !== 'user' && item.type !== 'agent_message') return [];
      return item.content.map((block) => ({ from: 'user', text: block.text ?? block.encrypted_content ?? '' }));
    }),
    begin(write) {
      const send = (type: string, data: object) => write({ type, ...data }, type);
      const id = newId('resp');
      const message = { type: 'message', id: newId('msg'), role: 'assistant' };
      let said = '';
      send('response.created', { response: { id } });
      return {
        text(delta) {
          if (!said) send('response.output_item.added', { output_index: 0, item: { ...message, content: [] } });
          said += delta;
          send('response.output_text.delta', { item_id: message.id, output_index: 0, content_index: 0, delta });
        },
        end(call) {
          const items = [
            ...(said ? [{ ...message, content: [{ type: 'output_text', text: said }] }] : []),
            ...(call ? [{ id: newId('fc'), call_id: call.id, ...codexCall(call.action) }] : []),
          ];
          items.forEach((item, index) => send('response.output_item.done', { output_index: index, item }));
          const usage = {
            input_tokens: USAGE.input + USAGE.cached,
            input_tokens_details: { cached_tokens: USAGE.cached },
            output_tokens: USAGE.output,
            total_tokens: USAGE.input + USAGE.cached + USAGE.output,
          };
          send('response.completed', { response: { id, usage } });
        },
      };
    },
  };
};
