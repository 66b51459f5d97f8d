import type { Hunk } from '../../../../shared/snapshots';
import type { UserGit } from '../../../git';
import { MODE } from '../../../snapshots';
import { readBlobs } from './blobs';
import type { Version } from './trees';

const MAX_TEXT_BYTES = 64 << 20;

/** What has no lines of its own, such as a binary or a submodule, is one line that stands for all of it. */
const opaque = (blob: string) => [`\0${blob}`];
const isOpaque = (lines: string[]) => lines[0]?.startsWith('\0') ?? true;

export const splitLines = (content: Buffer) =>
  content
    .toString('latin1')
    .replace(/\r?\n$/, '')
    .split(/\r?\n/);

function parseHunks(patch: Buffer): Hunk[] {
  return Array.from(patch.toString('latin1').matchAll(/\n@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g), (header) => {
    const [oldFirst = 0, oldLines = 0, newFirst = 0, newLines = 0] = header.slice(1).map((part) => Number(part ?? 1));
    // Git counts from 1, and names an empty run by the line above it.
    return { oldStart: oldFirst - Math.sign(oldLines), oldLines, newStart: newFirst - Math.sign(newLines), newLines };
  });
}

/** Reads and compares versions of files in the user's repository, each only once. Lines have no endings. */
export class TextCache {
  readonly #lines = new Map<string, string[]>();
  readonly #hunks = new Map<string, Hunk[]>();

  constructor(private readonly git: UserGit) {}

  /** Few git processes, however many versions there are. */
  async load(versions: Version[]): Promise<void> {
    const wanted = versions.flatMap((version) => (version && !this.#lines.has(version.blob) ? version : []));
    for (const { blob } of wanted) this.#lines.set(blob, opaque(blob));
    const blobs = [...new Set(wanted.filter(({ mode }) => mode !== MODE.submodule).map(({ blob }) => blob))];
    for await (const { blob, content } of readBlobs(this.git, blobs, MAX_TEXT_BYTES))
      if (content?.length && !content.subarray(0, 8000).includes(0)) this.#lines.set(blob, splitLines(content));
  }

  async lines(version: Version): Promise<string[]> {
    await this.load([version]);
    return version ? this.#lines.get(version.blob)! : [];
  }

  /** The lines that only one of two versions has, wherever they stand. */
  async difference(from: Version, to: Version): Promise<{ removed: string[]; added: string[] }> {
    const [old, now] = [await this.lines(from), await this.lines(to)];
    return { removed: without(old, now), added: without(now, old) };
  }

  async hunks(from: Version, to: Version, ignoresSpace = false): Promise<Hunk[]> {
    if (from?.blob === to?.blob) return [];
    const [before, after] = [await this.lines(from), await this.lines(to)];
    if (!from || !to || isOpaque(before) || isOpaque(after)) {
      return [{ oldStart: 0, oldLines: before.length, newStart: 0, newLines: after.length }];
    }
    const key = `${from.blob} ${to.blob} ${ignoresSpace}`;
    if (!this.#hunks.has(key)) {
      const plain = ['--no-color', '--no-ext-diff', '--no-textconv', '--text', '--diff-algorithm=myers'];
      const bare = ['--unified=0', '--inter-hunk-context=0', ignoresSpace ? '-w' : '--ignore-cr-at-eol'];
      this.#hunks.set(key, parseHunks((await this.git.run(['diff', ...plain, ...bare, from.blob, to.blob])).output));
    }
    return this.#hunks.get(key)!;
  }
}

/** The lines of `all` that are left when each of `some` has taken one away. */
export function without(all: string[], some: string[]): string[] {
  const counts = new Map<string, number>();
  for (const line of some) counts.set(line, (counts.get(line) ?? 0) + 1);
  return all.filter((line) => {
    const left = counts.get(line) ?? 0;
    counts.set(line, left - 1);
    return left <= 0;
  });
}

export const holdsAll = (all: string[], some: string[]) => without(some, all).length === 0;
export const holdsAny = (all: string[], some: string[]) => without(some, all).length < some.length;

/** Bytes above ASCII count as letters, since lines are not decoded. */
export const wordsOf = (lines: string[]): string[] => lines.join('\n').match(/[\w\x80-\xff]+/g) ?? [];
