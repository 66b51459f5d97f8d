import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Check } from '../../../shared/checks';
import type { FileChange } from '../../../shared/snapshots';
import { runShellCommand } from '../../process';
import type { Session } from '../../sessions';
import { Scratch, type CheckTime } from './scratch/scratch';

/** Stands for reports that have the time in their names. */
const kindOf = (file: string) => `${path.posix.dirname(file)}/*${path.posix.extname(file)}`;

/**
 * Tells what the checks write from what someone else changed while they ran. No system says who wrote a file, so the
 * checks are watched in a scratch copy, where nobody else writes.
 */
export class OwnWrites {
  #rewritten = new Set<string>();
  #added = new Set<string>();
  #commands = '';

  constructor(
    private readonly session: Session,
    private readonly checkTimes: () => CheckTime[],
  ) {}

  explain(checks: Check[], changes: FileChange[]): boolean {
    const known = ({ path: file, status }: FileChange) =>
      this.#rewritten.has(file) || (status === 'added' && this.#added.has(kindOf(file)));
    return changes.length === 0 || (this.#commands === JSON.stringify(checks) && changes.every(known));
  }

  /** Finds which of these changes the checks make each time they run on `snapshot`. */
  async learn(checks: Check[], changes: FileChange[], snapshot: string, signal: AbortSignal): Promise<void> {
    const { session } = this;
    const source = { store: await session.store(), cwd: session.row.cwd, present: snapshot, signal };
    const scratch = await Scratch.create(this.session.context.data, {
      ...source,
      checkTimes: this.checkTimes,
    });
    try {
      await scratch.show(snapshot);
      const env = scratch.environment(await session.environment());
      let files = changes.map((change) => change.path).filter((file) => !path.isAbsolute(file));
      let kinds = [...new Set(files.map(kindOf))];
      // Twice, since a formatter also changes a file that the user has just saved, but only once.
      for (let round = 0; round < 2 && files.length + kinds.length > 0; round++) {
        const before = await look(scratch.root, files, kinds);
        for (const check of checks) await runShellCommand(check, { cwd: scratch.root, env, signal });
        const after = await look(scratch.root, files, kinds);
        files = files.filter((file) => before.contents.get(file) !== after.contents.get(file));
        kinds = kinds.filter((kind) =>
          after.names.some((name) => kindOf(name) === kind && !before.names.includes(name)),
        );
      }
      [this.#rewritten, this.#added, this.#commands] = [new Set(files), new Set(kinds), JSON.stringify(checks)];
    } finally {
      await scratch.remove();
    }
  }
}

async function look(root: string, files: string[], kinds: string[]) {
  const [contents, names] = [new Map<string, string | null>(), [] as string[]];
  for (const file of files) contents.set(file, await readFile(path.join(root, file), 'latin1').catch(() => null));
  for (const folder of new Set(kinds.map((kind) => path.posix.dirname(kind)))) {
    for (const name of await readdir(path.join(root, folder)).catch(() => []))
      names.push(path.posix.join(folder, name));
  }
  return { contents, names };
}
