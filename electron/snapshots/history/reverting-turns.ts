// A later turn that takes back all that an earlier one did to a file has undone that, as a restore would have. One that
// carries its words elsewhere, as by moving or converting the file, has built on it.
import { createHash } from 'node:crypto';
import type { FileVersion } from '../../../shared/snapshots';
import { nextSlice, sliceIsOver } from '../../base/scheduling';
import { MAX_SHOWN_BYTES } from '../diff/changes';
import { sameVersion } from '../merge/parallel-edits';
import { readLines } from '../objects/lines';
import type { Objects } from '../objects/objects';
import type { FileHistory, FolderHistory, Reverting } from './history';

/** One turn's change to a file: the entry at this index of the file's history. */
type Change = { file: FileHistory; at: number };

/** How much more often each line occurs afterwards. */
type Gains = Map<string, number>;

/**
 * For a file, by the step of each turn that was taken back: the later steps that did so, and what each counts as. One
 * that did more to the file is like an edit by hand, which may also have written over the turn's lines.
 */
export type Reverts = Map<number, Map<number, 'restore' | 'outside'>>;

export async function findRevertingTurns(objects: Objects, history: FolderHistory): Promise<Map<FileHistory, Reverts>> {
  const steps = await history.steps();
  const byFile = (await history.files()).map((file) =>
    file.flatMap(({ step }, at) => (steps[step]?.by.kind === 'turn' ? { file, at } : [])),
  );
  const finder = new RevertFinder(objects, byFile.flat());
  const found = new Map<FileHistory, Reverts>();
  for (const changes of byFile.filter(({ length }) => length > 1)) {
    const earlier: [Change, Reverting][] = [];
    const reverts: Reverts = new Map();
    for (const change of changes) {
      if (sliceIsOver()) await nextSlice();
      const { step, path } = change.file[change.at]!;
      // The history up to a step never changes, so each change is looked at once.
      const [known, key] = [
        history.history.cache.reverting,
        `${history.folder.root} ${step} ${steps[step]!.post} ${path}`,
      ];
      if (!known.has(key)) known.set(key, await finder.examine(change, earlier));
      earlier.push([change, known.get(key)!]);
      for (const [taken, kind] of known.get(key)!.takesBack)
        reverts.set(taken, new Map(reverts.get(taken)).set(step, kind));
    }
    if (reverts.size > 0) found.set(changes[0]!.file, reverts);
  }
  return found;
}

const stepOf = ({ file, at }: Change) => file[at]!.step;
const digestOf = (line: string, gain: number) =>
  createHash('sha1')
    .update(`${gain > 0} ${line}`)
    .digest('base64');
const linesIn = (gains: Gains, sign: 1 | -1) => [...gains].flatMap(([line, gain]) => (gain * sign > 0 ? line : []));
const wordsIn = (lines: string[]) => new Set(lines.flatMap((line) => line.match(/[\w\x80-\xff]{2,}/g) ?? []));

/** The index of the oldest version that a change has gone back to, or Infinity. */
function returnsTo({ file, at }: Change) {
  const { version, path } = file[at]!;
  const index = file.findIndex((older) => older.path === path && sameVersion(older.version, version));
  return index < at ? index : Infinity;
}

class RevertFinder {
  readonly #written = new Map<number, Promise<Set<string>>>();

  constructor(
    private readonly objects: Objects,
    private readonly all: Change[],
  ) {}

  async examine(change: Change, earlier: [Change, Reverting][]): Promise<Reverting> {
    const gains = await this.#gainsOf(change);
    const undoes = new Set(earlier.length > 0 ? [...gains].map(([line, gain]) => digestOf(line, -gain)) : []);
    const oldest = returnsTo(change);
    const takesBack: Reverting['takesBack'] = [];
    for (const [one, { sample }] of earlier) {
      const returns = oldest < one.at;
      if (!returns && !undoes.has(sample)) continue;
      const own = await this.#gainsOf(one);
      const isOpposed = [...own].every(([line, gain]) => (gains.get(line) ?? 0) / gain <= -1);
      if ((!returns && !isOpposed) || (await this.#isCarriedOn(own, stepOf(change)))) continue;
      takesBack.push([stepOf(one), returns || own.size === gains.size ? 'restore' : 'outside']);
    }
    const [first] = gains;
    return { sample: first ? digestOf(...first) : '', takesBack };
  }

  /** Whether a step has written half of the words that `own` brought in. */
  async #isCarriedOn(own: Gains, step: number) {
    const old = wordsIn(linesIn(own, -1));
    const words = [...wordsIn(linesIn(own, 1))].filter((word) => !old.has(word));
    if (words.length === 0) return false;
    if (!this.#written.has(step)) this.#written.set(step, this.#wordsWrittenBy(step));
    const written = await this.#written.get(step)!;
    return words.filter((word) => written.has(word)).length * 2 >= words.length;
  }

  async #wordsWrittenBy(step: number) {
    const words = new Set<string>();
    for (const change of this.all) {
      if (stepOf(change) !== step || returnsTo(change) < Infinity) continue;
      for (const word of wordsIn(linesIn(await this.#gainsOf(change), 1))) words.add(word);
    }
    return words;
  }

  /** None for a file that is too large to read by lines. */
  async #gainsOf({ file, at }: Change): Promise<Gains> {
    const [before, after] = [file[at - 1]!.version, file[at]!.version];
    const sizes = await this.objects.sizes([before, after].flatMap((version) => version?.blob ?? []));
    const gains: Gains = new Map();
    if (sizes.some((size = 0) => size > MAX_SHOWN_BYTES)) return gains;
    const count = async (version: FileVersion | null, sign: number) => {
      for (const line of await readLines(this.objects, version?.blob)) gains.set(line, (gains.get(line) ?? 0) + sign);
    };
    await count(before, -1);
    await count(after, 1);
    return new Map([...gains].filter(([, gain]) => gain !== 0));
  }
}
