import { parseDiffFromFile, type FileDiffMetadata } from '@pierre/diffs';
import type { FileContent } from '../../../shared/snapshots';
import { api } from '../../engine/connection';
import { byteSize } from '../../text/format';

type Comparison = { diff: FileDiffMetadata } | { summary: string };

/** Reads two versions of a file, either of which may be absent, and compares them or says why it cannot. */
export async function compare(sessionId: string, path: string, before?: string, after?: string): Promise<Comparison> {
  if (before === after) return { summary: 'Its content is unchanged.' };
  const read = async (blob?: string) => (blob ? api.snapshots.file({ sessionId, blob }) : null);
  const [old, next] = await Promise.all([read(before), read(after)]);

  const versions = [old, next].filter((content) => content !== null);
  const sizes = () => versions.map((content) => byteSize(sizeOf(content))).join(' → ');
  if (versions.some(({ kind }) => kind === 'binary')) return { summary: `Binary file, ${sizes()}.` };
  if (versions.some(({ kind }) => kind === 'too-large')) return { summary: `Too large to show, ${sizes()}.` };
  if (versions.every((content) => sizeOf(content) === 0)) return { summary: 'Empty file.' };

  const side = (content: FileContent | null, blob?: string) =>
    content?.kind === 'text' ? { name: path, contents: content.text, cacheKey: `${blob}:${path}` } : null;
  return { diff: parseDiffFromFile(side(old, before), side(next, after), { context: 3 }) };
}

const sizeOf = (content: FileContent) => (content.kind === 'text' ? new Blob([content.text]).size : content.bytes);
