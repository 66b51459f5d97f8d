import { MAX_TRANSCRIPT_LINE_BYTES, megabytes } from '../../../shared/limits';

const NEWLINE = 0x0a;

/** The whole lines of a stream, apart from those over the limit. `readline` would hold a line of any length. */
export async function* linesOf(stream: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let parts: Buffer[] = [];
  let bytes = 0;
  const keep = (part: Buffer) => {
    bytes += part.length;
    if (bytes > MAX_TRANSCRIPT_LINE_BYTES) parts = [];
    else parts.push(part);
  };
  for await (const chunk of stream) {
    let from = 0;
    for (let at; (at = chunk.indexOf(NEWLINE, from)) >= 0; from = at + 1) {
      keep(chunk.subarray(from, at));
      if (bytes <= MAX_TRANSCRIPT_LINE_BYTES) yield Buffer.concat(parts).toString();
      else console.error(`Skipped an event that is over ${megabytes(MAX_TRANSCRIPT_LINE_BYTES)}.`);
      [parts, bytes] = [[], 0];
    }
    keep(chunk.subarray(from));
  }
}
