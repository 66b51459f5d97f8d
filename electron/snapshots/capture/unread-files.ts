import { childOf, onDisk, type BytePath } from '../../base/byte-paths';
import { sliceIsOver } from '../../base/scheduling';
import { Serial } from '../../base/serial';
import { copyBlobs } from '../objects/copy-blobs';
import type { ObjectWriter } from '../objects/object-writer';
import type { Objects } from '../objects/objects';
import { RawReader } from '../objects/raw-reader';
import type { Directory, FileEntry } from './listing';
import type { Repository } from './repository';

/** The questions and answers of a larger batch are so long that V8 keeps them until its next full collection. */
const BATCH_FILES = 2000;

interface UnreadFile {
  file: FileEntry;
  directory: Directory;
  dir: BytePath;
  name: BytePath;
  size: number;
  /** What git's index has for it. */
  id: string | undefined;
}

interface Listener {
  pause(): Promise<void>;
  /** Takes the file out of the listing if its content must not be stored, and says so. */
  withhold(unread: UnreadFile, content: Buffer): Promise<boolean>;
  onNewBlob(unread: UnreadFile, blob: string): void;
  onFailure(unread: UnreadFile, error: unknown): void;
}

/**
 * The files whose stat data a scan has found changed, until their content is in the store. A file is not read if no
 * filter applies to it and git's blob has its size, which a converted line end would have changed.
 */
export class UnreadFiles {
  readonly progress = { done: 0, total: 0 };
  private filling: UnreadFile[] = [];
  /** Of each batch, the files that have to be read after all. */
  private readonly batches: Promise<UnreadFile[]>[] = [];
  private readonly lookups = new Serial();
  private filtered?: Promise<Set<BytePath>>;

  constructor(
    private readonly context: { root: string; repository: Repository; objects: Objects; writer: ObjectWriter },
    private readonly listener: Listener,
  ) {}

  /** Full batches are looked up while the scan goes on. */
  add(unread: UnreadFile): void {
    this.progress.total++;
    if (this.filling.push(unread) === BATCH_FILES) this.closeBatch();
  }

  async store(): Promise<void> {
    const { root, writer } = this.context;
    const reader = new RawReader();
    this.closeBatch();
    for (let batch; (batch = this.batches.shift());) {
      const files = await batch;
      if (sliceIsOver()) await this.listener.pause();
      for (const unread of files) {
        if (sliceIsOver()) await this.listener.pause();
        const { file, dir, name } = unread;
        let content;
        try {
          content = await reader.read(onDisk(root, childOf(dir, name)), file.mode);
        } catch (error) {
          this.progress.done++;
          this.listener.onFailure(unread, error);
          continue;
        }
        if (await this.listener.withhold(unread, content)) this.progress.done++;
        else this.settle(unread, await writer.add('blob', content, file.blob));
      }
    }
  }

  /** No lookup may outlast its capture, which shields what it stores from garbage collection. */
  drained(): Promise<void> {
    return this.lookups.drained();
  }

  private settle(unread: UnreadFile, blob: string): void {
    this.progress.done++;
    if (blob !== unread.file.blob) this.listener.onNewBlob(unread, blob);
  }

  private closeBatch(): void {
    const files = this.filling;
    this.filling = [];
    const lookUp = async () => {
      // After a failure the files are read, and a fault of the store shows again when they are written.
      const stored = await this.provide(files).catch(() => []);
      for (const one of stored) this.settle(one, one.id);
      const settled = new Set<UnreadFile>(stored);
      return files.filter((one) => !settled.has(one));
    };
    this.batches.push(this.lookups.run(lookUp));
  }

  /** Has the store hold git's blobs for these files, and gives those whose bytes are such a blob. */
  private async provide(files: UnreadFile[]) {
    const { repository, objects } = this.context;
    if (!files.some(({ id }) => id)) return [];
    const filtered = await (this.filtered ??= repository.filteredFiles());
    const known = files.filter(
      (one): one is UnreadFile & { id: string } =>
        !!one.id && !(filtered.size > 0 && filtered.has(childOf(one.dir, one.name))),
    );
    const sizes = await objects.storedSizes(known.map(({ id }) => id));
    const missing = known.filter(({ id }) => !sizes.has(id));
    return known
      .filter(({ id, size }) => sizes.get(id) === size)
      .concat(await copyBlobs(repository.objectsFolder, objects, missing));
  }
}
