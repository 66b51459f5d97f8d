import { createHash } from 'node:crypto';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Refusal } from '../../base/refusal';
import { nextSlice } from '../../base/scheduling';
import { Serial } from '../../base/serial';
import { GitPipe, terminated, type Git, type ReplyLength } from '../../git';
import { ExitFailure } from '../../process';
import { ObjectIdFilter } from './id-filter';
import { Unsynced } from './unsynced';

export type ObjectType = 'blob' | 'tree' | 'commit';

const HASH_SLICE = 8 << 20;

export class Damaged extends Refusal {
  constructor(cause?: unknown) {
    super('A snapshot that this needs is missing or damaged. Your files were not changed.', { cause });
  }
}

/** Git fails on the store's own objects only if they are missing or damaged. */
export function asDamage(error: unknown): never {
  throw error instanceof ExitFailure ? new Damaged(error) : error;
}

/** All zeros would tell git to delete a ref. */
export const isObjectId = (id: string) => /^(?!0{40})[0-9a-f]{40}$/.test(id);

export const objectHeader = (type: ObjectType, content: Buffer) => `${type} ${content.length}\0`;

export async function objectId(type: ObjectType, content: Buffer): Promise<string> {
  const hash = createHash('sha1').update(objectHeader(type, content));
  for (; content.length > HASH_SLICE; content = content.subarray(HASH_SLICE)) {
    hash.update(content.subarray(0, HASH_SLICE));
    await nextSlice();
  }
  return hash.update(content).digest('hex');
}

const sizeIn = (line: string) => (line.endsWith(' missing') ? undefined : Number(line.slice(line.lastIndexOf(' '))));

const measureContents: ReplyLength = (output) => {
  const end = output.indexOf(10);
  if (end < 0) return undefined;
  const size = sizeIn(output.toString('latin1', 0, end));
  return size === undefined ? end + 1 : end + size + 2;
};

/** Reads the store's objects. */
export class Objects {
  /** Packs are written one at a time, so that two worktrees that start together store their content once. */
  readonly packing = new Serial();
  readonly unsynced = new Unsynced();
  /** Hears how many bytes each write has added. */
  onGrowth?: (bytes: number) => void;
  private readonly pipe: GitPipe;
  private readonly idFilter: ObjectIdFilter;

  constructor(
    readonly dir: string,
    readonly git: Git,
  ) {
    this.pipe = new GitPipe(git, ['cat-file', '--batch-command', '--buffer']);
    this.idFilter = new ObjectIdFilter(join(dir, 'objects'));
  }

  /** The given ids that the store has. */
  async stored(ids: string[]): Promise<Set<string>> {
    return new Set((await this.storedSizes(ids)).keys());
  }

  /** The same, with their sizes. */
  async storedSizes(ids: string[]): Promise<Map<string, number>> {
    const candidates = await this.idFilter.possiblyStored(ids.filter(isObjectId));
    const found = new Map<string, number>();
    for (const [index, size] of (await this.sizes(candidates)).entries())
      if (size !== undefined) found.set(candidates[index]!, size);
    return found;
  }

  /** Each object's size, or undefined where the store lacks it. */
  async sizes(ids: string[]): Promise<(number | undefined)[]> {
    if (ids.length === 0) return [];
    if (!ids.every(isObjectId)) throw new Damaged();
    const question = `info ${ids.join('\ninfo ')}\nflush\n`;
    const reply = await this.pipe.ask(question, terminated(ids.length, '\n')).catch(asDamage);
    return reply.toString('latin1').trimEnd().split('\n').map(sizeIn);
  }

  /** An object's content, checked against its id. */
  async read(type: ObjectType, id: string): Promise<Buffer> {
    if (!isObjectId(id)) throw new Damaged();
    const reply = await this.pipe.ask(`contents ${id}\nflush\n`, measureContents).catch(asDamage);
    const start = reply.indexOf(10) + 1;
    const content = reply.subarray(start, -1);
    if (start === reply.length || (await objectId(type, content)) !== id) throw new Damaged();
    return content;
  }

  /** A git that fails while it writes a pack leaves the part behind. */
  async removePartialPacks(): Promise<void> {
    const dir = join(this.dir, 'objects', 'pack');
    const partial = (await readdir(dir)).filter((name) => name.startsWith('tmp_'));
    await Promise.allSettled(partial.map((name) => rm(join(dir, name))));
  }

  /** Lets go of open packs, until the next read. */
  release(): Promise<void> {
    return this.pipe.stop();
  }
}
