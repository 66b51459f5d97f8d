import { createHash } from 'node:crypto';
import { objectHeader, type Objects } from './objects';

/** Gives the id that a blob of the store has in a user's repository. Any other id stays as it is. */
export type RepositoryId = (blob: string) => string;

/**
 * The store names blobs by SHA-1, so its ids cannot be compared with those of a SHA-256 repository. `sample` is any id
 * from the repository. Where the two agree, nothing is read.
 */
export async function repositoryIds(objects: Objects, sample: string | null, blobs: string[]): Promise<RepositoryId> {
  const ids = new Map<string, string>();
  for (const blob of sample?.length === 64 ? new Set(blobs) : []) {
    const content = await objects.read('blob', blob);
    ids.set(blob, createHash('sha256').update(objectHeader('blob', content)).update(content).digest('hex'));
  }
  return (blob) => ids.get(blob) ?? blob;
}
