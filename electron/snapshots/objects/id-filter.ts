import { existsSync, readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';

/** In a pack's index, the ids follow a header and a table of 256 counts, the last of which is their number. */
const IDS_START = 8 + 256 * 4;

/**
 * Rules out most objects that the store lacks. Git lists every pack again for each object that it cannot find, which
 * would be the largest cost of storing many new files.
 */
export class ObjectIdFilter {
  /** One bit for each value of an id's first three bytes. */
  private readonly packed = new Uint8Array(1 << 21);
  private readonly indexes = new Set<string>();

  constructor(private readonly dir: string) {}

  async possiblyStored(ids: string[]): Promise<string[]> {
    for (const name of readdirSync(join(this.dir, 'pack'))) {
      if (name.endsWith('.idx') && !this.indexes.has(name)) await this.add(name);
    }
    return ids.filter((id) => {
      const prefix = Number.parseInt(id.slice(0, 6), 16);
      return (
        this.packed[prefix >> 3]! & (1 << (prefix & 7)) || existsSync(`${this.dir}/${id.slice(0, 2)}/${id.slice(2)}`)
      );
    });
  }

  private async add(name: string): Promise<void> {
    const index = await readFile(join(this.dir, 'pack', name));
    // A damaged index adds what it has, and git decides.
    const count = index.length < IDS_START ? 0 : index.readUInt32BE(IDS_START - 4);
    const end = Math.min(IDS_START + count * 20, index.length - 20);
    for (let at = IDS_START; at < end; at += 20) {
      const prefix = index.readUIntBE(at, 3);
      this.packed[prefix >> 3]! |= 1 << (prefix & 7);
    }
    this.indexes.add(name);
  }
}
