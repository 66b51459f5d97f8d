import { join } from 'node:path';
import { toText, type BytePath } from '../../base/byte-paths';
import { UserGit } from '../../git';
import { byRepository, type Position, type Snapshot } from '../objects/snapshot';
import { activityOf, gitDirsOf, repositoryIdentity } from './git-files';
import { historyHazard } from './history';
import type { Summary } from './listing';
import { Repository } from './repository';

interface NestedRepository {
  repository: Repository;
  activity: string;
  position: Position;
}

/** Follows where the submodules and nested repositories of a folder stand. */
export class NestedPositions {
  private listed?: { summary: Summary; dirs: BytePath[] };
  private known = new Map<BytePath, NestedRepository>();
  /** The state of each `.git` that git would not open, so that it is not asked at every capture. */
  private readonly broken = new Map<BytePath, string>();
  private positions = new Map<BytePath, Position>();

  constructor(private readonly root: string) {}

  /** Where the last capture found a `.git`, working or not. */
  get roots(): string[] {
    return this.listed?.dirs.map((dir) => join(this.root, toText(dir))) ?? [];
  }

  /** Gives the same map for as long as none has moved. Unless `thorough`, an idle repository costs a few small reads. */
  async read(summary: Summary, thorough: boolean): Promise<Map<BytePath, Position>> {
    if (this.listed?.summary !== summary) {
      this.listed = { summary, dirs: summary.metadata.filter((one) => 'repository' in one).map(({ path }) => path) };
    }
    if (thorough) this.broken.clear();
    const known = new Map<BytePath, NestedRepository>();
    for (const dir of this.listed.dirs) {
      // A repository that cannot be read is no reason to stop capturing.
      const one = await this.depth(dir, thorough).catch(() => undefined);
      if (one) known.set(dir, one);
    }
    this.known = known;
    const moved = [...known].some(([dir, { position }]) => this.positions.get(dir) !== position);
    if (moved || known.size !== this.positions.size) {
      this.positions = new Map([...known].map(([dir, { position }]) => [dir, position]));
    }
    return this.positions;
  }

  private async depth(dir: BytePath, thorough: boolean): Promise<NestedRepository | undefined> {
    const known = this.known.get(dir);
    if (known && !thorough && known.activity === known.repository.activity()) return known;
    const root = join(this.root, toText(dir));
    const identity = repositoryIdentity(root);
    // Git may have been in the middle of making it.
    const state = identity + activityOf(gitDirsOf(root));
    if (this.broken.get(dir) === state) return undefined;
    // Also if git fails or waits in vain, which the next capture should not do again.
    this.broken.set(dir, state);
    const repository = known?.repository.identity === identity ? known.repository : await Repository.openNested(root);
    if (!repository) return undefined;
    const found = { repository, activity: repository.activity(), position: await repository.position() };
    this.broken.delete(dir);
    return found;
  }
}

/** `historyHazard` for each nested repository that holds some of `paths`. */
export async function nestedHazard(
  root: string,
  snapshots: { pre: Snapshot; post: Snapshot; now: Snapshot },
  paths: BytePath[],
): Promise<string | undefined> {
  for (const [dir, inside] of byRepository(snapshots.pre, paths)) {
    const [pre, post, now] = [snapshots.pre, snapshots.post, snapshots.now].map(({ nested }) => nested.get(dir));
    if (!pre || !post || !now) continue;
    const hazard = await historyHazard(UserGit.reader(join(root, toText(dir))), { pre, post, now }, inside);
    if (hazard) return `In ${toText(dir)}: ${hazard}`;
  }
  return undefined;
}
