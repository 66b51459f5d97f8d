import { z } from 'zod';
import { content, newId, USAGE, type Message, type Protocol, type ToolCall } from './protocol';
import type { Action } from './script';

const request = z.object({
  model: z.string(),
  tools: z.array(z.unknown()).default([]),
  messages: z.array(z.object({ role: z.string(), content })),
});

/** Anthropic's Messages API. */
export const anthropicMessages =
  (toolFor: (action: Action) => ToolCall): Protocol =>
  (body) => {
    const { model, tools, messages } = request.parse(body);
    return {
      aside: tools.length === 0,
      messages: messages.flatMap((message): Message[] =>
        message.role === 'assistant'
          ? [{ from: 'model' }]
          : message.content.map(({ tool_use_id: callId, text = '', content: result }) =>
              callId ? { from: 'tool', callId, result: JSON.stringify(result) } : { from: 'user', text },
            ),
      ),
      begin(write) {
        const send = (type: string, data: object = {}) => write({ type, ...data }, type);
        const usage = { input_tokens: USAGE.input, cache_read_input_tokens: USAGE.cached, output_tokens: 1 };
        send('message_start', {
          message: { id: newId('msg'), type: 'message', role: 'assistant', model, content: [], usage },
        });
        let hasText = false;
        return {
          text(text) {
            if (!hasText) send('content_block_start', { index: 0, content_block: { type: 'text', text: '' } });
            hasText = true;
            send('content_block_delta', { index: 0, delta: { type: 'text_delta', text } });
          },
          end(call) {
            if (hasText) send('content_block_stop', { index: 0 });
            if (call) {
              const index = hasText ? 1 : 0;
              const [name, input] = toolFor(call.action);
              send('content_block_start', { index, content_block: { type: 'tool_use', id: call.id, name, input: {} } });
              const delta = { type: 'input_json_delta', partial_json: JSON.stringify(input) };
              send('content_block_delta', { index, delta });
              send('content_block_stop', { index });
            }
            const delta = { stop_reason: call ? 'tool_use' : 'end_turn' };
            send('message_delta', { delta, usage: { output_tokens: USAGE.output } });
            send('message_stop');
          },
        };
      },
    };
  };
