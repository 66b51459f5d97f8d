import type { AuthoredText, MergedPlace, Source } from '../../../shared/snapshots';
import { decodeUtf8 } from '../../base/decoding';
import { sameSource, type Span } from '../history/history';
import { BOM, type WovenFile } from '../history/woven-file';
import { cellsOf, isContested, type Cell, type Choice, type Versions } from '../lines/cells';
import { LineMerge } from '../lines/line-merge';
import { keyOf, partsOf, threeWay } from '../lines/line-parts';
import { styleOf } from '../lines/outline';
import { syntaxErrors } from '../lines/syntax';
import type { RowEdit } from '../lines/weave';
import { joinLines } from '../objects/lines';
import { placeDiff } from './place-diff';

const CONTEXT_LINES = 3;
/** How many cells away those lines are looked for. */
const CONTEXT_REACH = 200;
const MAX_SHOWN_BYTES = 100_000;

const written = (texts: Choice) => texts.filter((text) => text !== undefined);

export const uniqueSources = (sources: Source[]) =>
  sources.filter((one, index) => sources.findIndex((other) => sameSource(one, other)) === index);

export interface TextMergeInput {
  path: string;
  woven: WovenFile;
  blobs: Versions<string>;
  steps: Span[];
  /** The step that is taken back or replayed. */
  since: number;
  forwards: boolean;
  /** Git has merged the file with no conflict. */
  byGit: boolean;
}

/** The finer merge of one text file: its result with the later work kept, and with what is in the way taken out. */
export class TextMerge {
  /** The cells of each conflict. */
  readonly conflicts: Cell[][];
  /** By cell, in the file as it is now. */
  private readonly lineNumbers = [1];
  private laterInFile?: number[];

  private constructor(
    private readonly input: TextMergeInput,
    readonly cells: Cell[],
    readonly current: Choice,
    readonly restored: Choice,
    private readonly skipsLines: boolean,
  ) {
    for (const { now } of cells) this.lineNumbers.push(this.lineNumbers.at(-1)! + Number(now !== undefined));
    this.conflicts = groupConflicts(
      cells,
      cells.filter(({ index }) => current[index] !== restored[index]),
    );
  }

  static async of(input: TextMergeInput): Promise<TextMerge> {
    const { path, woven, blobs, since, steps, forwards } = input;
    const linesOf = (side: keyof typeof blobs) => woven.versions.get(blobs[side])!;
    const cells = cellsOf(woven.weave, { base: linesOf('base'), target: linesOf('target'), now: linesOf('now') });
    const isRestore = (step: number) => steps[step]?.by.kind === 'restore';
    const merge = await LineMerge.of(cells, styleOf(path), { step: since, ...(forwards && { isRestore }) });
    const parsesWorse = syntaxGuard(input, cells);
    const firstThatParses = async (...results: (() => Promise<Choice>)[]) => {
      for (const result of results) {
        const texts = await result();
        if (!(await parsesWorse(joinLines(written(texts))))) return texts;
      }
      return undefined;
    };
    const current = await firstThatParses(
      () => merge.result('now'),
      () => merge.result('now', true),
    );
    const restored = await firstThatParses(
      () => merge.result('target'),
      () => merge.result('target', true),
    );
    return new TextMerge(
      input,
      cells,
      current ?? cells.map(({ now }) => now),
      restored ?? (await merge.result('target')),
      merge.skipsLines,
    );
  }

  /**
   * Whether to overrule git where it saw no conflict. It cuts the file differently, so only what lies apart from the
   * other side's edits counts: a block that goes, a line that has moved, or syntax that breaks.
   */
  get isDoubted(): boolean {
    const isApart = ({ index, run }: Cell) => !isContested(run) && this.current[index] !== this.restored[index];
    return this.skipsLines || this.conflicts.some((cells) => cells.some(isApart));
  }

  /** The file's bytes. */
  content(texts: Choice): Buffer {
    return joinLines([this.bom, ...written(texts)]);
  }

  get bom(): string {
    const { woven, blobs } = this.input;
    const has = (side: keyof typeof blobs) => woven.withBom.has(blobs[side]);
    return threeWay(has('base'), has('target'), has('now')) ? BOM : '';
  }

  /** The runs that git would not have merged, and that are no conflict. */
  get finerRuns(): Cell[][] {
    const conflicting = new Set(this.conflicts.flat().map(({ run }) => run));
    return [...new Set(this.cells.map(({ run }) => run))].filter((run) => isContested(run) && !conflicting.has(run));
  }

  /** Who did the later work in these cells that `result` does not keep as it is, or else any beside them, or in the file. */
  laterSources(cells: Cell[], result = this.restored): Source[] {
    const stepsIn = (some: Cell[]) => [
      ...new Set(some.flatMap((cell) => (cell.later ? this.standingEdits(cell) : []))),
    ];
    let steps = stepsIn(cells.filter(({ now, index }) => keyOf(result[index] ?? '') !== keyOf(now ?? '')));
    if (steps.length === 0) steps = stepsIn([...new Set(cells.map(({ run }) => run))].flat());
    if (steps.length === 0) steps = this.laterInFile ??= stepsIn(this.cells);
    return uniqueSources(steps.sort((a, b) => a - b).flatMap((step) => this.input.steps[step]?.by ?? []));
  }

  describe(cells: Cell[]) {
    const [first, last] = [cells[0]!.index, cells.at(-1)!.index];
    const shown = (texts: Choice) => decodeUtf8(joinLines(written(texts)).subarray(0, MAX_SHOWN_BYTES)).text;
    return {
      line: this.lineNumbers[first]!,
      above: shown(written(this.current.slice(Math.max(0, first - CONTEXT_REACH), first)).slice(-CONTEXT_LINES)),
      current: shown(this.current.slice(first, last + 1)),
      restored: shown(this.restored.slice(first, last + 1)),
      below: shown(written(this.current.slice(last + 1, last + CONTEXT_REACH)).slice(0, CONTEXT_LINES)),
    };
  }

  /** Text from elsewhere, as the lines that are to stand in these cells. */
  asLines(cells: Cell[], text: string): string {
    const ending = partsOf(this.cells.find(({ now }) => now)?.now ?? '').ending || '\n';
    const isLast = written(this.current.slice(cells.at(-1)!.index + 1)).length === 0;
    const endsOpen = isLast && !written(this.current).at(-1)?.endsWith('\n');
    const lines = Buffer.from(text)
      .toString('latin1')
      .replace(/\r?\n$/, '')
      .split(/\r?\n/);
    return text && lines.join(ending) + (endsOpen ? '' : ending);
  }

  place(cells: Cell[], how: MergedPlace['how'], result: Choice): MergedPlace {
    const [first, last] = [cells[0]!.index, cells.at(-1)!.index];
    const kept = new Set(
      written(result.slice(first, last + 1)).flatMap((text) => text.split('\n').map((line) => keyOf(`${line}\n`))),
    );
    const isLost = ({ later, base, now }: Cell) =>
      later && now?.trim() && keyOf(now) !== keyOf(base ?? '') && !kept.has(keyOf(now));
    return {
      path: this.input.path,
      line: this.lineNumbers[first]!,
      how,
      by: this.laterSources(cells, result),
      diff: placeDiff(this.cells.slice(Math.max(0, first - 1), last + 2), result),
      laterLinesLost: how === 'merged' || how === 'kept' ? 0 : cells.filter(isLost).length,
    };
  }

  /** The place that stands for the whole file, once a person has written it. */
  rewrittenAs(text: string): MergedPlace {
    const result = [Buffer.from(text.replace(/^\ufeff/, '')).toString('latin1')];
    const by = uniqueSources(this.conflicts.flatMap((cells) => this.laterSources(cells)));
    const { laterLinesLost } = this.place(
      this.cells.filter(({ index, now }) => index === 0 || this.current[index] === now),
      'written',
      result,
    );
    return { path: this.input.path, line: 0, how: 'written', by, diff: '', laterLinesLost };
  }

  /** The lines of some cells, in runs of one writer. */
  authored(cells: Cell[], result: Choice): AuthoredText[] {
    const runs: AuthoredText[] = [];
    for (const { row, index, now } of cells) {
      const text = result[index];
      if (text === undefined) continue;
      const line = [text, now]
        .map((one) => row.lines.find((known) => keyOf(known.text) === keyOf(one ?? '')))
        .find(Boolean);
      const by = this.input.steps[line?.step ?? -1]?.by ?? null;
      if (runs.at(-1)?.by === by) runs.at(-1)!.text += joinLines([text]).toString();
      else runs.push({ text: joinLines([text]).toString(), by });
    }
    return runs;
  }

  /** The later steps whose edits to a row still stand. A restore that repeats an edit does so for whoever made it. */
  private standingEdits({ row, base }: Cell): number[] {
    const { since, steps } = this.input;
    const keyIn = ({ to }: RowEdit) => to && keyOf(to.text);
    const edits = row.edits.filter(({ step }) => step > since);
    let standing: RowEdit[] = [];
    for (const edit of edits) {
      const known = standing.findIndex((one) => keyIn(one) === keyIn(edit));
      const repeated =
        steps[edit.step]?.by.kind === 'restore' ? edits.find((one) => keyIn(one) === keyIn(edit)) : undefined;
      if (keyIn(edit) === (base && keyOf(base))) standing = [];
      else standing = known >= 0 ? standing.slice(0, known + 1) : [...standing, repeated ?? edit];
    }
    return standing.map(({ step }) => step);
  }
}

/** A conflict spans the differing cells of one run. Those that stay only for later work elsewhere join the nearest such. */
function groupConflicts(cells: Cell[], differing: Cell[]): Cell[][] {
  const groups: { first: Cell; last: Cell; hasLater: boolean }[] = [];
  for (const cell of differing) {
    const open = groups.at(-1);
    if (open && (open.last.index === cell.index - 1 || (open.last.run === cell.run && cell.run.length > 0))) {
      Object.assign(open, { last: cell, hasLater: open.hasLater || cell.later });
    } else groups.push({ first: cell, last: cell, hasLater: cell.later });
  }
  for (let at; groups.length > 1 && (at = groups.findIndex(({ hasLater }) => !hasLater)) >= 0;) {
    const gapAfter = (index: number) =>
      (groups[index + 1]?.first.index ?? Infinity) - (groups[index]?.last.index ?? -Infinity);
    const from = gapAfter(at - 1) < gapAfter(at) ? at - 1 : at;
    const [one, other] = [groups[from]!, groups[from + 1]!];
    groups.splice(from, 2, { first: one.first, last: other.last, hasLater: one.hasLater || other.hasLater });
  }
  return groups.map(({ first, last }) => cells.slice(first.index, last.index + 1));
}

/** Tells whether content has more syntax errors than the file has now. */
export function syntaxGuard({ path, byGit }: Pick<TextMergeInput, 'path' | 'byGit'>, cells: Cell[]) {
  const errorsIn = (side: 'base' | 'target' | 'now') =>
    syntaxErrors(path, joinLines(written(cells.map((cell) => cell[side]))));
  // Taking out a turn that mended the syntax rightly breaks it again, where no later work is merged more finely.
  const isPlain = byGit || !cells.some(({ later }) => later);
  const allowance = async () => {
    const [now, target] = [await errorsIn('now'), isPlain ? await errorsIn('target') : 0];
    return target > 0 ? Math.max(target, now, now + target - (await errorsIn('base'))) : now;
  };
  let allowed: Promise<number> | undefined;
  let last: { content: Buffer; errors: number } | undefined;
  return async (content: Buffer) => {
    if (!last?.content.equals(content)) last = { content, errors: await syntaxErrors(path, content) };
    return last.errors > 0 && last.errors > (await (allowed ??= allowance()));
  };
}
