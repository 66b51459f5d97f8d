import path from 'node:path';
import { z } from 'zod';
import { CHOICES, content, newId, USAGE, type Message, type Protocol } from './protocol';
import type { Action } from './script';

const request = z.object({
  model: z.string(),
  tools: z.array(z.unknown()).default([]),
  messages: z.array(z.object({ role: z.string(), tool_call_id: z.string().optional(), content })),
});

type Tools = (action: Action, cwd: string) => [name: string, input: object];

export const copilotTools: Tools = (action, cwd) => {
  switch (action.verb) {
    case 'write':
      return ['create', { path: path.resolve(cwd, action.path), file_text: action.text }];
    case 'read':
      return ['view', { path: path.resolve(cwd, action.path) }];
    case 'sh':
      return ['bash', { command: action.command, description: 'Run a command', initial_wait: 120 }];
    case 'background':
      return ['bash', { command: action.command, description: 'Background job', mode: 'async' }];
    case 'ask': {
      const requestedSchema = { properties: { choice: { type: 'string', enum: CHOICES } } };
      return ['ask_user', { message: action.question, requestedSchema }];
    }
    case 'mcp':
      return [`${action.server}-${action.tool}`, action.input];
    case 'subagent': {
      const task = { name: 'subtask', description: 'Subtask', agent_type: 'general-purpose', mode: 'background' };
      return ['task', { ...task, prompt: action.prompt }];
    }
  }
};

export const opencodeTools: Tools = (action, cwd) => {
  switch (action.verb) {
    case 'write':
      return ['write', { filePath: path.resolve(cwd, action.path), content: action.text }];
    case 'read':
      return ['read', { filePath: path.resolve(cwd, action.path) }];
    case 'sh':
      return ['bash', { command: action.command, description: 'Run a command' }];
    case 'background':
      return ['bash', { command: `(${action.command}) >/dev/null 2>&1 &`, description: 'Background job' }];
    case 'ask': {
      const options = CHOICES.map((label) => ({ label, description: label }));
      return ['question', { questions: [{ question: action.question, header: 'Choice', options }] }];
    }
    case 'mcp':
      return [`${action.server}_${action.tool}`, action.input];
    case 'subagent':
      return ['task', { description: 'Subtask', prompt: action.prompt, subagent_type: 'general' }];
  }
};

/** OpenAI's Chat Completions API, which Copilot CLI and OpenCode speak with different tools. */
export const chatCompletions =
  (toolFor: Tools): Protocol =>
  (body) => {
    const { model, tools, messages } = request.parse(body);
    const texts = messages.map((message) => message.content.map((block) => block.text).join('\n'));
    // Their tools take absolute paths, so the model reads its folder from the system prompt, as a real one does.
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
