import { z } from 'zod';
import { content, newId, USAGE, type Message, type Protocol, type ToolCall } from './protocol';
import type { Action } from './script';

const request = z.object({
  model: z.string(),
  tools: z.array(z.unknown()).default([]),
  messages: z.array(z.object({ role: z.string(), tool_call_id: z.string().optional(), content })),
});

/** OpenAI's Chat Completions API. */
export const chatCompletions =
  (toolFor: (action: Action, cwd: string) => ToolCall): Protocol =>
  (body) => {
    const { model, tools, messages } = request.parse(body);
    const texts = messages.map((message) => message.content.map((block) => block.text).join('\n'));
    // Some tools take absolute paths, so the model reads its folder from the system prompt, as a real one does.
    const cwd = /working directory: (.+)/i.exec(texts[0] ?? '')?.[1] ?? '.';
    return {
      aside: tools.length === 0,
      messages: messages.flatMap(({ role, tool_call_id: callId }, index): Message[] => {
        if (callId) return [{ from: 'tool', callId, result: texts[index] ?? '' }];
        if (role === 'assistant') return [{ from: 'model' }];
        return role === 'user' ? [{ from: 'user', text: texts[index] ?? '' }] : [];
      }),
      begin(write) {
        const chunk = { id: newId('chatcmpl'), object: 'chat.completion.chunk', created: 0, model };
        const send = (delta: object, finish_reason?: string, usage?: object) =>
          write({ ...chunk, choices: [{ index: 0, delta, finish_reason }], usage });
        send({ role: 'assistant' });
        return {
          text: (text) => send({ content: text }),
          end(call) {
            if (call) {
              const [name, input] = toolFor(call.action, cwd);
              const invocation = { name, arguments: JSON.stringify(input) };
              send({ tool_calls: [{ index: 0, id: call.id, type: 'function', function: invocation }] });
            }
            send({}, call ? 'tool_calls' : 'stop', {
              prompt_tokens: USAGE.input + USAGE.cached,
              prompt_tokens_details: { cached_tokens: USAGE.cached },
              completion_tokens: USAGE.output,
              total_tokens: USAGE.input + USAGE.cached + USAGE.output,
            });
            write('[DONE]');
          },
        };
      },
    };
  };
