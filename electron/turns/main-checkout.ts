import { existsSync } from 'node:fs';
import path from 'node:path';
import { childOf, toText } from '../base/byte-paths';
import { nextSlice } from '../base/scheduling';
import { asAbsent, listIgnoredTops, listSubmodules, UserGit } from '../git';
import { listIgnoredFiles, QUICK, type IgnoredFile } from '../snapshots';

/** A checkout's ignored files, and those of its submodules. */
export async function listIgnoredIn(git: UserGit, { signal, all }: { signal?: AbortSignal; all?: boolean } = {}) {
  const tops = await listIgnoredTops(git, signal);
  const hasSubmodules = existsSync(path.join(git.cwd, '.gitmodules'));
  for (const folder of hasSubmodules ? (await listSubmodules(git)).keys() : []) {
    const root = path.join(git.cwd, toText(folder));
    if (!existsSync(path.join(root, '.git'))) continue;
    const inside = await listIgnoredTops(git.at(root), signal).catch(asAbsent);
    tops.push(...(inside ?? []).map((one) => childOf(folder, one)));
  }
  return listIgnoredFiles(git.cwd, tops, { all });
}

/** The project's own checkout, for a session that does not record it. */
export class MainCheckout {
  #ignored?: Promise<IgnoredFile[]>;

  constructor(readonly root: string) {}

  /** As the last turn began. None if git could not list them. */
  get ignored(): Promise<IgnoredFile[]> {
    return this.#ignored ?? this.listAfter(null);
  }

  listAfter(baseline: Promise<unknown> | null): Promise<IgnoredFile[]> {
    const list = async () => {
      await baseline;
      // The key that waited for the baseline goes first.
      await nextSlice();
      return listIgnoredIn(UserGit.in(this.root), { signal: AbortSignal.timeout(QUICK.timeoutMs) });
    };
    return (this.#ignored = list().catch(() => []));
  }
}
