import { isTestFile } from '../../checks';
import { wordsOf } from './text-cache';

const USUAL_SIZE = 7;
const MARKUP = /\.(md|mdx|markdown|rst|rest|adoc|asciidoc)$/i;
const PLAIN_TEXT = /(^|\/)[^./]+$|\.te?xt$/i;
const HEADING = /^[A-Z][\w ]{0,40}:?$/;
const EXAMPLE = /(fixture|sample|example|conflict)[^/]*$/i;

/** What conflict markers call the session's side after an update from the base. */
export const SESSION_LABEL = 'this session';
/** Finds the lines that may be markers of any size, as an extended regular expression. */
export const MARKER_LIKE = '^(\ufeff)?(<+|=+|>+|\\|+|[ \t]+(<<<+|===+|>>>+|\\|\\|\\|+|> > >))( |\r?$)';

/** A line that looks like a conflict marker. */
export interface Marker {
  line: string;
  size: number;
  at: number;
  /** The lines on each side, nearest first, up to a blank line or a marker. None outside a conflict's ends. */
  above: string[];
  below: string[];
  /** The heading that it could be the underline or the overline of. */
  title: string | null;
  /** The lines from `<<<<<<<` to `>>>>>>>`, if it is among the markers of a whole conflict. */
  block: string[] | null;
}

/** `size` is the file's `conflict-marker-size`, if it has one. */
function markersIn(raw: string[], size: number | null): Marker[] {
  const lines = raw.map((line, at) => (at === 0 ? line.replace(/^\xef\xbb\xbf/, '') : line));
  const sizes = lines.map((line) => {
    const length = /^(?:(?:<+|>+|\|+)(?= |$)|=+(?=\s*$))/.exec(line)?.[0].length ?? 0;
    return (size ? length === size : length >= USUAL_SIZE) ? length : 0;
  });
  const beside = (at: number, step: number) => {
    const found = [];
    for (let next = at + step; lines[next]?.trim() && !sizes[next]; next += step) found.push(lines[next]!);
    return found;
  };

  const markers: Marker[] = [];
  let opened: Marker[] = [];
  for (const [at, line] of lines.entries()) {
    if (!sizes[at]) continue;
    const [above, below] = [line[0] === '<' ? [] : beside(at, -1), line[0] === '>' ? [] : beside(at, 1)];
    const underlined = above.length === 1 && (!sizes[at - 2] || lines[at - 2] === line) ? above[0] : undefined;
    const title = (line[0] === '=' && (underlined ?? (lines[at + 2] === line && below[0]))) || null;
    const marker: Marker = { line, size: sizes[at], at, above, below, title, block: null };
    markers.push(marker);
    if (line[0] === '<') opened = [marker];
    else if (opened.length > 0) opened.push(marker);
    if (line[0] !== '>' || opened.length === 0) continue;
    const block = lines.slice(opened[0]!.at, at + 1);
    if (opened.some((one) => one.line[0] === '=')) for (const one of opened) one.block = block;
    opened = [];
  }
  return markers;
}

/** Undoes what a formatter does to a marker: it indents it, or in Markdown reads a row of `>` as nested quotes. */
const unformatted = (lines: string[]) =>
  lines.map((line) => line.replace(/^[ \t]+/, '').replace(/^>( >){6,}/, (quotes) => quotes.replaceAll(' ', '')));

/** The markers that only show once the lines are `unformatted`. */
function formattedMarkersIn(lines: string[], size: number | null): Marker[] {
  const plain = unformatted(lines);
  return markersIn(plain, size).filter(({ at }) => plain[at] !== lines[at]);
}

/** The lines that look like markers, formatted or not, and that none of the `given` versions has. */
export function newMarkersIn(lines: string[], size: number | null, given: string[][]): Marker[] {
  return [markersIn, formattedMarkersIn].flatMap((read) => {
    const known = given.flatMap((version) => read(version, size));
    return read(lines, size).filter((marker) => !isAmong(known, marker));
  });
}

/** Whether `marker` is one of `known`, by a neighbour that they share. */
const isAmong = (known: Marker[], { line, title, above, below }: Marker) =>
  known.some((one) => {
    if (one.line !== line) return false;
    if (title || one.title) return title === one.title;
    return [above, below].every(({ length }) => length === 0)
      ? one.above.length + one.below.length === 0
      : (above.length > 0 && above[0] === one.above[0]) || (below.length > 0 && below[0] === one.below[0]);
  });

/** What is known of a file's past. */
export interface FileHistory {
  name: string;
  size: number | null;
  /** The file as the session found it, and as the base has it now. */
  start: string[];
  base: string[];
  /** The session's versions, and the stashed ones. */
  versions: string[][];
  /** The sides of each conflict that git has recorded in it. */
  conflicts: string[][][];
}

/** Whether a conflict left a marker in `lines`. A formatted one is judged with the indentation of all versions gone. */
export function hasLeftMarker(lines: string[], evidence: FileHistory): boolean {
  const { size, start, base, versions, conflicts } = evidence;
  if (hasPlainMarker(lines, evidence) || leftByConflict(markersIn(lines, size), evidence, false).length > 0)
    return true;
  const formatted = formattedMarkersIn(lines, size);
  if (formatted.length === 0) return false;
  const plain = {
    ...evidence,
    start: unformatted(start),
    base: unformatted(base),
    versions: versions.map(unformatted),
    conflicts: conflicts.map((sides) => sides.map(unformatted)),
  };
  return leftByConflict(formatted, plain, true).length > 0;
}

/** Whether the lines around a block had others between them in `start`. An example is only added. */
function replacesLines(lines: string[], from: number, length: number, start: string[]): boolean {
  const [above, below] = [lines[from - 1], lines[from + length]];
  const has = (line?: string) => line === undefined || start.includes(line);
  const wereNeighbours = [undefined, ...start].some((line, at) => line === above && start[at] === below);
  return has(above) && has(below) && !wereNeighbours;
}

/** Many tools leave markers and no other trace. So one that cannot pass for a heading or an example needs no evidence. */
function hasPlainMarker(lines: string[], { name, size, start, base }: FileHistory): boolean {
  const holdsExamples = isTestFile(name) || EXAMPLE.test(name);
  const isMarkup = MARKUP.test(name);
  const isFenced = (at: number) => isMarkup && lines.slice(0, at).filter((line) => /^(```|~~~)/.test(line)).length % 2;
  const given = [start, base].flatMap((version) => markersIn(version, size));
  return markersIn(lines, size).some((marker) => {
    const { line, at, title, above, below, block } = marker;
    if (isAmong(given, marker) || isFenced(at)) return false;
    if (block && holdsExamples)
      return start.length > 0 && replacesLines(lines, lines.lastIndexOf(block[0]!, at), block.length, start);
    if (block) return !given.some((one) => one.block);
    if (holdsExamples) return false;
    if (marker.size !== (size ?? USUAL_SIZE)) return false;
    if (line[0] !== '=') return line.length > marker.size;
    const heading = (title ?? above[0] ?? '').trim();
    if ((title && isMarkup) || heading.length === marker.size) return false;
    if (HEADING.test(heading)) return false;
    // Text has dividers, with a blank line on one side at least.
    return !(isMarkup || PLAIN_TEXT.test(name)) || (above.length > 0 && below.length > 0);
  });
}

/**
 * Those of `markers` that a conflict left, and that nobody wrote as a heading or a fixture. Git soon forgets a
 * conflict, but its markers stand at lines that the file also had without them: the two sides.
 */
function leftByConflict(markers: Marker[], evidence: FileHistory, formatted: boolean): Marker[] {
  const { name, size, versions } = evidence;
  const [start, base] = [new Set(evidence.start), new Set(evidence.base)];
  const given = [evidence.start, evidence.base].flatMap((lines) => markersIn(lines, size));
  const newIn = (lines: string[]) => markersIn(lines, size).filter((marker) => !isAmong(given, marker));
  const unmarked = [base, ...versions.filter((lines) => newIn(lines).length === 0).map((lines) => new Set(lines))];
  const hasWords = (line?: string): line is string => line !== undefined && wordsOf([line]).length > 0;
  const isSide = (line?: string) => hasWords(line) && !start.has(line) && unmarked.some((lines) => lines.has(line));
  /** Whether the marker's run of new lines meets a change of the base, which is what makes git conflict. */
  const meetsBase = (lines: string[]) => {
    const known = lines.find((line) => base.has(line) || start.has(line));
    return hasWords(known) && base.has(known) !== start.has(known);
  };
  const standsAtSide = ({ line, above, below }: Marker) =>
    (line.endsWith(`< ${SESSION_LABEL}`) && start.size > 0) ||
    [above, below].some((lines) => isSide(lines[0]) || meetsBase(lines));

  // A conflict that only a snapshot shows has for its sides all that is left once its markers are out.
  const shown = versions.flatMap((lines) => {
    const all = newIn(lines).filter(({ block }) => block);
    const blocks = new Set(all.filter(standsAtSide).map(({ block }) => block));
    const real = all.filter(({ block }) => blocks.has(block));
    const sides = [lines.filter((_, at) => !real.some((marker) => marker.at === at))];
    return real.length > 0 ? [{ sides, sizes: real.map((marker) => marker.size) }] : [];
  });
  const sizes = new Set([size ?? USUAL_SIZE, ...shown.flatMap((conflict) => conflict.sizes)]);
  const conflicts = [...evidence.conflicts, ...shown.map(({ sides }) => sides)].map((sides) => ({
    lines: new Set(sides.flat()),
    markers: sides.flatMap((side) => markersIn(side, size)),
    recorded: evidence.conflicts.includes(sides),
  }));

  return markers.filter((marker) => {
    const { line, title, above, below, block } = marker;
    if (isAmong(given, marker) || (line[0] === '=' && !sizes.has(marker.size))) return false;
    const earlier = conflicts.filter((conflict) => !isAmong(conflict.markers, marker));
    const wasSide = (text: string) => isSide(text) || earlier.some((one) => one.recorded && one.lines.has(text));
    if (block) {
      const inside = block.filter((text) => hasWords(text) && !/^([<>|])\1+ /.test(text));
      const fromSides = inside.length === 0 || inside.some(wasSide) || inside.some((text) => start.has(text));
      return standsAtSide(marker) || (earlier.length > 0 && fromSides);
    }
    if (line[0] !== '=') return earlier.length > 0 || standsAtSide(marker);

    // A lone row of `=` is also a heading's underline or a divider, so one side is not enough.
    const [upper, lower] = [above[0] ?? '', below[0] ?? ''];
    const rivals = isSide(upper) && isSide(lower) && !unmarked.some((lines) => lines.has(upper) && lines.has(lower));
    if (formatted) {
      // A docstring's heading has code or quotes right above it, so only its length tells.
      const heading = upper.length === marker.size && /^\w[\w ]*:?$/.test(upper) && !wasSide(upper);
      if (rivals || heading || earlier.length === 0) return rivals;
    }
    if (rivals || meetsBase(above)) return true;
    if (!title) return earlier.length > 0 || meetsBase(below);

    const { length } = title.trim();
    const fits = length === marker.size || (length < marker.size && MARKUP.test(name) && below.length === 0);
    if (!fits && meetsBase(below.slice(0, 1))) return true;
    return earlier.length > 0 && (!fits || wasSide(title));
  });
}
