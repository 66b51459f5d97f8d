import { childOf, onDisk, type BytePath } from '../../base/byte-paths';
import { sliceIsOver } from '../../base/scheduling';
import { Serial } from '../../base/serial';
import { copyBlobs } from '../objects/copy-blobs';
import type { ObjectWriter } from '../objects/object-writer';
import type { Objects } from '../objects/objects';
import { RawReader } from '../objects/raw-reader';
import type { Directory, FileEntry } from './listing';
import type { Repository } from './repository';

const BATCH_FILES = 5000;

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
  private readonly batches: { files: UnreadFile[]; sizes: Promise<Map<string, number>> }[] = [];
  private readonly lookups = new Serial();
  private filtered?: Promise<Set<BytePath>>;

  constructor(
    private readonly context: { root: string; repository: Repository; objects: Objects; writer: ObjectWriter },
  ) {}

  /** Full batches are looked up while the scan goes on. */
  add(unread: UnreadFile): void {
    this.progress.total++;
    if (this.filling.push(unread) === BATCH_FILES) this.closeBatch();
  }

  async store(listener: Listener): Promise<void> {
    const { root, writer } = this.context;
    const reader = new RawReader();
    this.closeBatch();
    for (let batch; (batch = this.batches.shift());) {
      const sizes = await batch.sizes;
      for (const unread of batch.files) {
        if (sliceIsOver()) await listener.pause();
        this.progress.done++;
        const { file, dir, name, id, size } = unread;
        let blob = id && sizes.get(id) === size ? id : undefined;
        if (!blob) {
          let content;
          try {
            content = await reader.read(onDisk(root, childOf(dir, name)), file.mode);
          } catch (error) {
            listener.onFailure(unread, error);
            continue;
          }
          blob = await writer.add('blob', content, file.blob);
        }
        if (blob !== file.blob) listener.onNewBlob(unread, blob);
      }
    }
  }

  /** No lookup may outlast its capture, which shields what it stores from garbage collection. */
  settled(): Promise<void> {
    return this.lookups.drained();
  }

  private closeBatch(): void {
    const files = this.filling;
    this.filling = [];
    // After a failure the files are read, and a fault of the store shows again when they are written.
    this.batches.push({ files, sizes: this.lookups.run(() => this.provide(files)).catch(() => new Map()) });
  }

  /** Has the store hold git's blobs for these files, and gives their sizes. */
  private async provide(files: UnreadFile[]): Promise<Map<string, number>> {
    const { repository, objects } = this.context;
    if (!files.some(({ id }) => id)) return new Map();
    const filtered = await (this.filtered ??= repository.filteredFiles());
    for (const one of filtered.size > 0 ? files : []) if (filtered.has(childOf(one.dir, one.name))) one.id = undefined;
    const known = files.filter((one): one is UnreadFile & { id: string } => !!one.id);
    const sizes = await objects.storedSizes(known.map(({ id }) => id));
    const missing = known.filter(({ id }) => !sizes.has(id));
    for (const [id, size] of await copyBlobs(repository.git, objects, missing)) sizes.set(id, size);
    return sizes;
  }
}
