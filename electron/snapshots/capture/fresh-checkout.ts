// The listing of a new worktree, without a look at each of its files. The commit gives their content while git is
// still writing them, and the index then gives their stat data. Whatever is in doubt is marked for an ordinary scan.
import {
  childOf,
  onDisk,
  parentOf,
  relativeTo,
  ROOT,
  decodeBytes,
  statOf,
  toBytes,
  type BytePath,
} from '../../base/byte-paths';
import { nextSlice, sliceIsOver } from '../../base/scheduling';
import { ObjectWriter } from '../objects/object-writer';
import { readAttributes } from '../attributes/attributes';
import type { Objects } from '../objects/objects';
import type { Permissions } from '../objects/permissions';
import { lastingStamp, stampOf } from '../objects/stamps';
import { MODE } from '../objects/trees';
import { contentOf } from './git-files';
import type { GitIndex } from './git-index';
import { markChanged, newDirectory, newFile, ScanDepth, summarise, type Directory, type FileEntry } from './listing';
import type { Repository } from './repository';

const FILES_PER_QUESTION = 2000;
const GITIGNORE = toBytes('.gitignore');

export class FreshCheckout {
  readonly top: Directory = { ...newDirectory(), repository: true };
  private readonly directories = new Map<BytePath, Directory>([[ROOT, this.top]]);
  /** The files that are taken from the commit, each with the size of its blob. */
  private readonly sizes = new Map<FileEntry, number>();
  private readonly doubted: BytePath[] = [];

  constructor(
    private readonly root: string,
    private readonly objects: Objects,
    private readonly permissions: Permissions,
  ) {}

  get size(): number {
    return this.sizes.size;
  }

  /** Lists the regular files of HEAD whose blobs the store has, and writes their trees. */
  async readCommit(repository: Repository, maxFileBytes: number): Promise<void> {
    const records = await repository.git.fields(['ls-tree', '-r', '-z', 'HEAD']);
    for (let start = 0; start < records.length; start += FILES_PER_QUESTION) {
      // Each is "mode type id\tpath". Copies of its parts let go of git's long output.
      const some = records.slice(start, start + FILES_PER_QUESTION).map((record) => Buffer.from(record, 'latin1'));
      const ids = some.map((record) => record.toString('latin1', 12, 52));
      const sizes = await this.objects.storedSizes(ids);
      for (const [index, record] of some.entries()) {
        const path = decodeBytes(record, record.indexOf('\t') + 1);
        const [dir, size] = [parentOf(path), sizes.get(ids[index]!)];
        const directory = this.directoryAt(dir);
        const mode = [MODE.file, MODE.executable].find((one) => record.toString('latin1', 0, 6) === one);
        if (!mode || size === undefined || size > maxFileBytes) this.doubted.push(path);
        else {
          const file = newFile(ids[index], mode);
          file.bits = this.permissions.bits(mode, undefined);
          directory.entries.set(relativeTo(dir, path), file);
          this.sizes.set(file, size);
        }
      }
    }
    const writer = new ObjectWriter(this.objects);
    await summarise(this.top, writer, this.permissions);
    await writer.flush();
  }

  /**
   * Adds the stat data, once git has finished and before anything else writes. Says whether the disk is as the index
   * and the usual permissions describe it, judging by each directory and by one file of each mode.
   */
  async addStatData(index: GitIndex, watch: (dir: BytePath) => void): Promise<boolean> {
    const [sampled, owner] = [new Set<string>(), statOf(this.root)];
    if (!owner) return false;
    for (const [dir, directory] of this.directories) {
      if (sliceIsOver()) await nextSlice();
      watch(dir);
      const stats = statOf(onDisk(this.root, dir));
      if (!stats?.isDirectory() || (dir && (stats.mode & 0o777) !== directory.bits)) return false;
      if (dir && readAttributes(onDisk(this.root, dir), stats, owner)) return false;
      const offsets = index.namesIn(dir);
      directory.stamp = lastingStamp(stats);
      directory.inode = stats.ino;
      directory.placedAt = Date.now();
      directory.rules = offsets.has(GITIGNORE) ? contentOf(onDisk(this.root, childOf(dir, GITIGNORE))) : '';
      directory.depth = dir ? ScanDepth.nothing : ScanDepth.entries;
      for (const [name, file] of directory.entries) {
        if (file.kind !== 'file') continue;
        const offset = offsets.get(name);
        if (!offset) return false;
        const entry = index.entryAt(offset);
        // A converted line end changes the size.
        if (entry.size !== this.sizes.get(file)) {
          this.doubted.push(childOf(dir, name));
          continue;
        }
        file.stamp = lastingStamp(entry);
        file.inode = entry.ino;
        if (sampled.has(file.mode)) continue;
        const real = statOf(onDisk(this.root, childOf(dir, name)));
        if (!real || stampOf(real) !== stampOf(entry) || (real.mode & 0o777) !== file.bits) return false;
        // A folder's default ACL gives every new file attributes.
        if (readAttributes(onDisk(this.root, childOf(dir, name)), real, owner)) return false;
        sampled.add(file.mode);
      }
    }
    for (const path of this.doubted) markChanged(this.top, path, false);
    return true;
  }

  private directoryAt(dir: BytePath): Directory {
    let directory = this.directories.get(dir);
    if (directory) return directory;
    directory = newDirectory();
    directory.bits = this.permissions.bits(MODE.tree, undefined);
    this.directoryAt(parentOf(dir)).entries.set(relativeTo(parentOf(dir), dir), directory);
    this.directories.set(dir, directory);
    return directory;
  }
}
