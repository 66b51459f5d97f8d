import { z } from 'zod';
import { content, newId, USAGE, type Message, type Protocol } from './protocol';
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

/** OpenAI's Responses API. `callFor` gives the output item that calls a tool. */
export const openaiResponses =
  (callFor: (action: Action) => object): Protocol =>
  (body) => {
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
              ...(call ? [{ id: newId('fc'), call_id: call.id, ...callFor(call.action) }] : []),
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
