import { readdir } from 'node:fs/promises';
import { toBytes } from '../../base/byte-paths';
import { readPart } from '../../base/read-part';
import { nextSlice, sliceIsOver } from '../../base/scheduling';
import { isKind, isTransient, liesInOutput, looksLikeLog } from '../capture/output-names';
import { endOf, LONG_SAMPLED_BYTES, SECTION_BYTES, sectionTest, sizeAt, versionOf } from '../capture/samples';
import { liesInToolFolder } from '../capture/settings-names';
import type { IgnoredSource } from './restore';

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

  /** Whether anything at all is gone that may have been somebody's work. */
  async lostWork(): Promise<boolean> {
    if (this.isOutput || isTransient(this.filePath) || liesInToolFolder(this.filePath)) return false;
    if (this.isDirectory) return this.#lostNames();
    if (this.#lostBytes > 0 || this.#hasOtherEnd()) return true;
    const { sections, lines, values } = this.sampled.sample;
    const parts = lines?.map((line) => [line]) ?? [...sections, ...(values ?? []).map((value) => [value])];
    return !parts.filter((part) => part.length > 0).every(await this.keptTest());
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
  for (const source of await ChangedSource.among(sources)) if (await source.lostWork()) paths.add(source.sampled.path);
  return [...paths];
}
