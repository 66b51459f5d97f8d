import { MAX_TRANSCRIPT_LINE_BYTES, megabytes } from '../../../shared/limits';

const NEWLINE = 0x0a;

/** As an error, since the log keeps a stack but no text. */
export function reportSkipped(source: string): void {
  console.error(new RangeError(`Skipped a line of ${source} that is over ${megabytes(MAX_TRANSCRIPT_LINE_BYTES)}.`));
}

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
      else reportSkipped('a stream of events');
      [parts, bytes] = [[], 0];
    }
    keep(chunk.subarray(from));
  }
}
