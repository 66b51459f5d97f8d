import { ancestorsOf, ROOT, withoutSlash, withSlash, type BytePath } from '../../base/byte-paths';
import type { Repository } from './repository';

/** Ignore rules do not apply to what git tracks. Git is asked only about repositories in which a rule has matched. */
export class Tracked {
  /** By the directory of each repository. `paths` also has the directories above the files, with a closing slash. */
  private readonly known = new Map<BytePath, { listed: BytePath[]; paths: Set<BytePath> }>();
  /** Whether it also answers for paths that no rule matches, which takes git's whole list. */
  all = false;
  private changed = new Set<BytePath>();

  /** Whether one of the repositories at `dirs` tracks this file, or anything in this directory. */
  async has(repository: Repository, dirs: BytePath[], path: BytePath, directory: boolean): Promise<boolean> {
    for (const dir of dirs) {
      const paths = await this.load(repository, dir);
      if (paths.has(path) || (directory && paths.has(withSlash(path)))) return true;
    }
    return false;
  }

  /** The files and directories for which `has` may answer otherwise than at the last call. */
  async changes(repository: Repository): Promise<Set<BytePath>> {
    for (const dir of this.known.keys()) await this.load(repository, dir);
    const { changed } = this;
    this.changed = new Set();
    return changed;
  }

  /** From now on, `changes` tells of the folder's own repository even if no rule has matched. */
  async follow(repository: Repository): Promise<void> {
    await this.load(repository, ROOT);
  }

  private async load(repository: Repository, dir: BytePath): Promise<Set<BytePath>> {
    const [listed, old] = [await repository.trackedPaths(dir, this.all), this.known.get(dir)];
    if (old?.listed === listed) return old.paths;
    const paths = new Set(listed.flatMap((path) => [path, ...ancestorsOf(path).map((above) => withSlash(above))]));
    for (const path of old ? [...old.paths, ...paths] : []) {
      if (paths.has(path) !== old?.paths.has(path)) this.changed.add(withoutSlash(path));
    }
    this.known.set(dir, { listed, paths });
    return paths;
  }
}
