import { readdir } from 'node:fs/promises';
import { toBytes } from '../../base/byte-paths';
import { readPart } from '../../base/read-part';
import { nextSlice, sliceIsOver } from '../../base/scheduling';
import { isKind, isToolsOwn, liesInOutput, looksLikeLog, outputTest } from '../capture/output-names';
import { endOf, LONG_SAMPLED_BYTES, SECTION_BYTES, sectionTest, sizeAt, versionOf } from '../capture/samples';
import { bare } from './lost-lines';
import type { IgnoredSource } from './restore';

const SHARE_KEPT = 0.9;

export const checksumsIn = ({ sample }: IgnoredSource) =>
  [...sample.sections, sample.lines ?? [], sample.values ?? []].flat();

/** An ignored file that has changed or gone since its sample was taken. A directory stands for its unread files. */
export class ChangedSource {
  #kept: ReturnType<typeof sectionTest> | undefined;

  private constructor(
    readonly sampled: IgnoredSource,
    private readonly version: string,
  ) {}

  static async among(sources: IgnoredSource[]): Promise<ChangedSource[]> {
    const changed = [];
    for (const source of sources) {
      if (sliceIsOver()) await nextSlice();
      const version = versionOf(source.file);
      if (version !== source.version) changed.push(new ChangedSource(source, version));
    }
    return changed;
  }

  get isDirectory(): boolean {
    return this.sampled.path.endsWith('/');
  }

  /** The path of the file, or of any file in the directory. */
  get filePath() {
    return toBytes(this.isDirectory ? `${this.sampled.path}file` : this.sampled.path);
  }

  /** Logs and build output come and go all the time. */
  get isOutput(): boolean {
    const name = toBytes(this.sampled.path);
    return looksLikeLog(name) || (liesInOutput(name) && (this.isDirectory || isKind(name, 'bundled', 'compiled')));
  }

  /** The bytes by which the undone turns have shortened a file that is still there. */
  get cutBytes(): number {
    return this.sampled.wasWritten && this.version ? Math.max(0, this.#lostBytes) : 0;
  }

  /** Rows may have left a long file although it has grown. */
  get wasRewritten(): boolean {
    return this.sampled.wasWritten && this.#hasOtherEnd();
  }

  /** Gives a test of whether the file still has most of a section of its sample. */
  keptTest(): ReturnType<typeof sectionTest> {
    return (this.#kept ??= sectionTest(
      readPart(this.sampled.file, 0, 2 * LONG_SAMPLED_BYTES) ?? '',
      new Set(checksumsIn(this.sampled)),
    ));
  }

  /** Whether much of what no sample has read is gone. */
  async lostUnread(): Promise<boolean> {
    if (this.isDirectory) return this.#lostNames();
    if (this.cutBytes > 0 || this.wasRewritten || this.#lostBytes > SECTION_BYTES) return true;
    return !this.sampled.sample.sections.some(await this.keptTest());
  }

  /** Whether something is gone that may have been somebody's work, and was not just edited. */
  async lostWork(): Promise<boolean> {
    if (this.isOutput || isToolsOwn(this.filePath)) return false;
    if (this.isDirectory) return this.#lostNames();
    const { file, sample } = this.sampled;
    const isKept = await this.keptTest();
    if (sample.lines) {
      const kept = sample.lines.filter((line) => isKept([line])).length;
      const now = new Set(bare((readPart(file, 0, LONG_SAMPLED_BYTES) ?? '').split('\n'))).size;
      return now < sample.lines.length || kept < sample.lines.length / 2;
    }
    if (this.#lostBytes > 0 || this.#hasOtherEnd()) return true;
    // A database moves its rows about as it grows.
    const parts = sample.values?.length ? sample.values.map((value) => [value]) : sample.sections;
    return parts.filter(isKept).length < parts.length * SHARE_KEPT;
  }

  get #lostBytes() {
    return sizeAt(this.sampled.version) - sizeAt(this.version);
  }

  async #lostNames() {
    return (await readdir(this.sampled.file).catch(() => [])).length < sizeAt(this.sampled.version);
  }

  #hasOtherEnd() {
    const { file, version, sample } = this.sampled;
    return sample.end !== undefined && sample.end !== endOf(file, sizeAt(version));
  }
}

/** The paths of the `sources` that no longer have all that they had. */
export async function listMissingOriginals(sources: IgnoredSource[]): Promise<string[]> {
  const paths = new Set<string>();
  const isBuilt = outputTest(sources.map(({ path }) => toBytes(path)));
  for (const source of await ChangedSource.among(sources)) {
    const { path } = source.sampled;
    if (!isBuilt(toBytes(path)) && (await source.lostWork())) paths.add(path);
  }
  return [...paths];
}
