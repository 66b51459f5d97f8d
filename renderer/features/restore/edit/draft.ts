import { invertedEffects, isolateHistory } from '@codemirror/commands';
import {
  EditorState,
  StateEffect,
  StateField,
  type Extension,
  type Transaction,
  type TransactionSpec,
} from '@codemirror/state';
import type { AuthoredText, ConflictedFile, Source } from '../../../../shared/snapshots';
import { SIDES, type Side } from './edits';

const BOM = '\uFEFF';

export interface Line {
  /** Without its ending. */
  text: string;
  /** Unused for the last line, which is empty if the file ends with a newline. */
  ending: string;
  by: Source | 'you' | null;
}

/** Where a conflict's lines are in the editor. */
export interface Region {
  id: string;
  from: number;
  to: number;
  sides: Record<Side, { lines: Line[]; bom: boolean }>;
}

/** What the editor's text leaves out of a file. The editor has LF for every ending, and no byte order mark. */
export interface Draft {
  lines: Line[];
  regions: Region[];
  bom: boolean;
  /** For the lines of a file that had no ending to go by. */
  usualEnding: string;
}

const joined = (pieces: AuthoredText[]) => pieces.map(({ text }) => text).join('');
const shown = (lines: Line[]) => lines.map(({ text, ending }) => (ending ? `${text}\n` : text)).join('');

const linesOf = (pieces: AuthoredText[]): Line[] =>
  pieces.flatMap(({ text, by }) =>
    (text.match(/[^\n]*\n|[^\n]+/g) ?? []).map((line) => {
      const ending = line.endsWith('\r\n') ? '\r\n' : line.endsWith('\n') ? '\n' : '';
      return { text: line.slice(0, line.length - ending.length), ending, by };
    }),
  );

const withoutBom = (lines: Line[]) =>
  lines[0]?.text.startsWith(BOM) ? lines.with(0, { ...lines[0], text: lines[0].text.slice(1) }) : lines;

const keptOf = (part: ConflictedFile['parts'][number]) => ('conflict' in part ? part.current : [part]);

function draftOf({ parts }: ConflictedFile): Draft {
  const lines: Line[] = [];
  const regions: Region[] = [];
  const bom = joined(parts.flatMap(keptOf)).startsWith(BOM);
  let at = 0;
  for (const part of parts) {
    const read = (pieces: AuthoredText[]) => (at === 0 ? withoutBom(linesOf(pieces)) : linesOf(pieces));
    const kept = read(keptOf(part));
    const to = at + shown(kept).length;
    if ('conflict' in part) {
      const sideOf = (pieces: AuthoredText[]) => ({ lines: read(pieces), bom: joined(pieces).startsWith(BOM) });
      regions.push({
        id: part.conflict,
        from: at,
        to,
        sides: { current: sideOf(part.current), restored: sideOf(part.restored) },
      });
    }
    for (const line of kept) {
      const open = lines.at(-1)?.ending === '' ? lines.pop() : undefined;
      lines.push(open ? { ...line, text: open.text + line.text } : line);
    }
    at = to;
  }
  const crlf = lines.filter(({ ending }) => ending === '\r\n').length;
  const usualEnding = crlf > lines.filter(({ ending }) => ending === '\n').length ? '\r\n' : '\n';
  if (lines.at(-1)?.ending !== '') lines.push({ text: '', ending: '', by: null });
  return { lines, regions, bom, usualEnding };
}

/** Brings back the draft that went with the text, on undo and redo. */
const restored = StateEffect.define<Draft>();
const chosen = StateEffect.define<{ index: number; side: Side }>();

/** The runs of whole lines that a change touches, counted from 0, in the old text (`a`) and in the new (`b`). */
function touchedLines({ changes, startState: { doc }, newDoc }: Transaction) {
  const runs: { a: number; endA: number; b: number; endB: number }[] = [];
  changes.iterChangedRanges((fromA, toA, fromB, toB) => {
    const [lastA, lastB] = [doc.lineAt(toA), newDoc.lineAt(toB)];
    const spared = toA === lastA.from && toB === lastB.from ? 1 : 0;
    const ends = { endA: lastA.number - spared, endB: lastB.number - spared };
    const a = doc.lineAt(fromA).number - 1;
    const last = runs.at(-1);
    if (last && a < last.endA) Object.assign(last, ends);
    else runs.push({ a, b: newDoc.lineAt(fromB).number - 1, ...ends });
  });
  return runs;
}

/** A touched line keeps its author and ending if its text is one of `given`, or one that the change took away. */
function followLines({ lines, usualEnding }: Draft, change: Transaction, given: Line[]): Line[] {
  const runs = touchedLines(change);
  const known = new Map<string, Line[]>();
  for (const line of [...given, ...runs.flatMap(({ a, endA }) => lines.slice(a, endA))]) {
    if (!known.get(line.text)?.push(line)) known.set(line.text, [line]);
  }
  const result: Line[][] = [];
  let reached = 0;
  for (const { a, endA, b, endB } of runs) {
    const written = Array.from({ length: endB - b }, (_, index): Line => {
      const { text } = change.newDoc.line(b + index + 1);
      const replaced = lines[index === endB - b - 1 ? Math.max(a, endA - 1) : a];
      return known.get(text)?.shift() ?? { text, ending: replaced?.ending || usualEnding, by: 'you' };
    });
    result.push(lines.slice(reached, a), written);
    reached = endA;
  }
  return [...result, lines.slice(reached)].flat();
}

function follow(draft: Draft, change: Transaction): Draft {
  const earlier = change.effects.findLast((effect) => effect.is(restored));
  if (earlier) return earlier.value;
  const choice = change.effects.find((effect) => effect.is(chosen))?.value;
  if (!choice) {
    if (!change.docChanged) return draft;
    const moved = (at: number) => change.changes.mapPos(at, -1);
    const regions = draft.regions.map((region) => ({ ...region, from: moved(region.from), to: moved(region.to) }));
    return { ...draft, regions, lines: followLines(draft, change, []) };
  }
  // Mapping would put an empty region, or one that touches the chosen one, on the wrong side of the new lines.
  const growth = change.newDoc.length - change.startState.doc.length;
  const regions = draft.regions.map((region, index) => ({
    ...region,
    from: region.from + (index > choice.index ? growth : 0),
    to: region.to + (index >= choice.index ? growth : 0),
  }));
  const { sides } = draft.regions[choice.index]!;
  const { lines, bom } = sides[choice.side];
  const decidesBom = regions[choice.index]!.from === 0 && SIDES.some((side) => sides[side].bom);
  return { ...draft, regions, lines: followLines(draft, change, lines), bom: decidesBom ? bom : draft.bom };
}

export const draftField = StateField.define<Draft>({
  create: () => draftOf({ id: '', path: '', parts: [] }),
  update: follow,
});

/** An editor's state for a file. Without a draft, the later work is kept in each conflict. */
export function startDraft(
  file: ConflictedFile,
  extensions: (text: string) => Extension,
  draft = draftOf(file),
): EditorState {
  const doc = draft.lines.map(({ text }) => text).join('\n');
  return EditorState.create({
    doc,
    extensions: [
      EditorState.lineSeparator.of('\n'),
      draftField.init(() => draft),
      invertedEffects.of(({ docChanged, startState }) =>
        docChanged ? [restored.of(startState.field(draftField))] : [],
      ),
      extensions(doc),
    ],
  });
}

export function chooseSide(state: EditorState, index: number, side: Side): TransactionSpec {
  const { from, to, sides } = state.field(draftField).regions[index]!;
  return {
    changes: { from, to, insert: shown(sides[side].lines) },
    selection: { anchor: from },
    effects: chosen.of({ index, side }),
    annotations: isolateHistory.of('full'),
  };
}

/** The side that a conflict's lines are now, if they are either. */
export function sideAt(state: EditorState, { from, to, sides }: Region): Side | undefined {
  const text = state.sliceDoc(from, to);
  const alike = SIDES.filter((side) => shown(sides[side].lines) === text);
  // Two sides can differ in their endings alone.
  const ending = state.field(draftField).lines[state.doc.lineAt(from).number - 1]?.ending;
  return alike.find((side) => sides[side].lines[0]?.ending === ending) ?? alike[0];
}
