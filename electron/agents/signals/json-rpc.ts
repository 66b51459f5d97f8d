import { z } from 'zod';
import { Refusal } from '../../base/refusal';
import type { Program } from '../../process';
import { parseJson } from './files';
import { linesOf } from './stream-lines';

const reply = z.object({
  id: z.number(),
  method: z.undefined().optional(),
  result: z.unknown().optional(),
  error: z.object({ message: z.string() }).optional(),
});

/** How messages are told apart on a program's standard streams. */
interface Framing {
  write(json: string): string;
  read(stream: AsyncIterable<Buffer>): AsyncGenerator<string>;
}

export const JSON_LINES: Framing = { write: (json) => `${json}\n`, read: linesOf };

export const CONTENT_LENGTH: Framing = {
  write: (json) => `Content-Length: ${Buffer.byteLength(json)}\r\n\r\n${json}`,
  async *read(stream) {
    let held = Buffer.alloc(0);
    for await (const chunk of stream) {
      held = Buffer.concat([held, chunk]);
      for (let start; (start = held.indexOf('\r\n\r\n') + 4) >= 4;) {
        const end = start + Number(/content-length: *(\d+)/i.exec(held.toString('latin1', 0, start))?.[1] ?? 0);
        if (end > held.length) break;
        yield held.toString('utf8', start, end);
        held = held.subarray(end);
      }
    }
  },
};

/** For one call at a time. All that the program says besides is passed over. */
export function jsonRpc({ child, ended }: Program, framing: Framing) {
  const messages = framing.read(child.stdout);
  const send = (message: object) => child.stdin.write(framing.write(JSON.stringify({ jsonrpc: '2.0', ...message })));
  let id = 0;
  return {
    notify: (method: string) => void send({ method }),
    async call<Result>(method: string, params: object, shape: z.ZodType<Result>): Promise<Result> {
      send({ id: ++id, method, params });
      for (let next; !(next = await messages.next()).done;) {
        const answer = reply.safeParse(parseJson(next.value)).data;
        if (answer?.id !== id) continue;
        const result = shape.safeParse(answer.result);
        if (result.success && !answer.error) return result.data;
        throw new Refusal(answer.error?.message ?? `Its answer to ${method} has an unknown form.`);
      }
      throw (await ended).failure();
    },
  };
}
