import type { FileChange } from '../../shared/snapshots';

export const MAX_PASSES = 3;

type Change = Pick<FileChange, 'path' | 'status'>;

/**
 * Tells what the checks wrote from what someone else changed while they ran. No system says who wrote a file, so the
 * checks are run again: what they write, they write each time.
 */
export class OwnWrites {
  readonly #paths = new Set<string>();

  /** `passes` holds what changed during each pass so far. Says whether the checks made all changes of the last. */
  explains(passes: Change[][]): boolean {
    const [first = [], ...later] = passes;
    const again = later.map((changes) => new Set(changes.map(({ path }) => path)));
    const isLast = passes.length === MAX_PASSES;
    for (const { path, status } of later.length > 0 ? first : []) {
      // A user may well save one of their files twice, so that takes a further pass.
      if ((status === 'added' || isLast) && again.every((paths) => paths.has(path))) this.#paths.add(path);
    }
    // Reports with the time in their names.
    const alwaysAdds = isLast && passes.every((changes) => changes.some(({ status }) => status === 'added'));
    return (passes.at(-1) ?? []).every(
      ({ path, status }) => this.#paths.has(path) || (alwaysAdds && status === 'added'),
    );
  }
}
