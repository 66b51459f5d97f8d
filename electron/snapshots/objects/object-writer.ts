import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { deflate, deflateSync } from 'node:zlib';
import { writeAtomically, writeAtomicallySync } from '../../base/atomic-write';
import { nextSlice, sliceIsOver } from '../../base/scheduling';
import { whenFree } from '../../base/when-free';
import { objectHeader, objectId, type Objects, type ObjectType } from './objects';

const BATCH_BYTES = 2 << 20;
/** A larger batch lives long enough to reach V8's old space, where its garbage stays for a long time. */
const BATCH_OBJECTS = 500;
/** From this many objects on, one pack is faster and smaller than a file for each. */
const PACK_FROM = 100;
/** From this size on, work goes to the thread pool. */
export const LARGE_BYTES = 256 << 10;
/** The least that a file takes on disk. */
const BLOCK_BYTES = 4096;
const PACK_TYPES = { commit: 1, tree: 2, blob: 3 };

interface Unwritten {
  id: string;
  type: ObjectType;
  content: Buffer;
}

const deflateLarge = promisify(deflate);
const compress = (bytes: Buffer) =>
  bytes.length < LARGE_BYTES
    ? deflateSync(bytes, { level: 1, chunkSize: bytes.length + 64 })
    : deflateLarge(bytes, { level: 1, chunkSize: LARGE_BYTES });

function packEntryHeader({ type, content }: Unwritten): Buffer {
  const bytes = [];
  let byte = (PACK_TYPES[type] << 4) | (content.length & 15);
  for (let rest = content.length >>> 4; rest > 0; rest >>>= 7) {
    bytes.push(byte | 128);
    byte = rest & 127;
  }
  return Buffer.from([...bytes, byte]);
}

/**
 * Adds objects to the store, in batches. Git is given bytes and never a path, so no filter runs, no link is followed
 * and no vanished file ends a process. An id is readable only after `flush`.
 */
export class ObjectWriter {
  private batch = new Map<string, Unwritten>();
  private bytes = 0;
  /** A buffer for the batch that fills, and one for the batch being written. Fresh buffers would bloat the process. */
  private readonly arenas: (Buffer | undefined)[] = [undefined, undefined];
  private writing: Promise<void> = Promise.resolve();

  constructor(private readonly objects: Objects) {}

  /** Content under `LARGE_BYTES` is copied. `stored` is an id that is known to be in the store already. */
  async add(type: ObjectType, content: Buffer, stored?: string): Promise<string> {
    const id = await objectId(type, content);
    if (id === stored) return id;
    this.batch.set(id, { id, type, content: this.hold(content) });
    this.bytes += content.length;
    if (this.bytes >= BATCH_BYTES || this.batch.size >= BATCH_OBJECTS) await this.startWriting();
    return id;
  }

  async flush(): Promise<void> {
    await this.startWriting();
    await this.writing;
  }

  private hold(content: Buffer): Buffer {
    if (content.length >= LARGE_BYTES) return content;
    if (this.batch.size < PACK_FROM) return Buffer.from(content);
    const arena = (this.arenas[0] ??= Buffer.allocUnsafe(BATCH_BYTES + LARGE_BYTES));
    return arena.subarray(this.bytes, this.bytes + content.copy(arena, this.bytes));
  }

  /** One batch is written while the next fills. */
  private async startWriting(): Promise<void> {
    await this.writing;
    const batch = [...this.batch.values()];
    this.batch = new Map();
    this.bytes = 0;
    this.arenas.reverse();
    this.writing = batch.length < PACK_FROM ? this.write(batch) : this.objects.packing.run(() => this.write(batch));
    // The next batch or `flush` throws its error.
    this.writing.catch(() => {});
  }

  private async write(batch: Unwritten[]): Promise<void> {
    const stored = await this.objects.stored(batch.map(({ id }) => id));
    const missing = batch.filter(({ id }) => !stored.has(id));
    if (missing.length >= PACK_FROM) return this.writePack(missing);
    for (const object of missing) await this.writeLoose(object);
  }

  private async writeLoose({ id, type, content }: Unwritten): Promise<void> {
    const bytes = await compress(Buffer.concat([Buffer.from(objectHeader(type, content)), content]));
    const dir = join(this.objects.dir, 'objects', id.slice(0, 2));
    const file = join(dir, id.slice(2));
    const temporary = join(dir, `tmp_obj_${randomUUID()}`);
    mkdirSync(dir, { recursive: true });
    if (bytes.length < LARGE_BYTES) await whenFree(() => writeAtomicallySync(file, bytes, { temporary }));
    else await writeAtomically(file, bytes, { temporary });
    this.objects.unsynced.add(file);
    this.objects.onGrowth?.(Math.max(bytes.length, BLOCK_BYTES));
  }

  private async writePack(batch: Unwritten[]): Promise<void> {
    const { child, ended } = this.objects.git.start(['index-pack', '--stdin']);
    child.stdout.resume();
    const checksum = createHash('sha1');
    const header = Buffer.from('PACK\0\0\0\x02\0\0\0\0');
    header.writeUInt32BE(batch.length, 8);
    let parts: Buffer[] = [header];
    const send = () => {
      const bytes = Buffer.concat(parts);
      parts = [];
      checksum.update(bytes);
      child.stdin.write(bytes);
      this.objects.onGrowth?.(bytes.length);
    };
    for (const object of batch) {
      parts.push(packEntryHeader(object), await compress(object.content));
      if (!sliceIsOver()) continue;
      send();
      await nextSlice();
    }
    send();
    child.stdin.end(checksum.digest());
    const { code, failure } = await ended;
    if (code === 0) return;
    await this.objects.removePartialPacks();
    throw failure();
  }
}
