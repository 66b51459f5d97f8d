import { nextSlice, sliceIsOver } from '../../../base/scheduling';
import type { UserGit } from '../../../git';

const BATCH_BYTES = 64 << 20;

interface Blob {
  blob: string;
  size: number;
}

/** Reads the blobs among `ids` with few git processes. One of over `mostBytes` has no content. */
export async function* readBlobs(
  git: UserGit,
  ids: string[],
  mostBytes: number,
): AsyncGenerator<Blob & { content?: Buffer }> {
  const inputOf = (some: string[]) => ({ input: some.map((id) => `${id}\n`).join('') });
  const batches: Blob[][] = [];
  let room = 0;
  for (const line of ids.length > 0 ? await git.lines(['cat-file', '--batch-check'], inputOf(ids)) : []) {
    const [blob = '', type, bytes] = line.split(' ');
    const size = Number(bytes);
    if (type === 'blob' && size > mostBytes) yield { blob, size };
    if (type !== 'blob' || size > mostBytes) continue;
    if (room <= 0) {
      batches.push([]);
      room = BATCH_BYTES;
    }
    batches.at(-1)!.push({ blob, size });
    room -= size;
  }
  for (const batch of batches) {
    const { output } = await git.run(['cat-file', '--batch'], inputOf(batch.map(({ blob }) => blob)));
    let end = -1;
    for (const { blob, size } of batch) {
      if (sliceIsOver()) await nextSlice();
      const start = output.indexOf('\n', end + 1) + 1;
      end = start + size;
      yield { blob, size, content: output.subarray(start, end) };
    }
  }
}
