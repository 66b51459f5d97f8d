// Where later lines need a name that a restore takes away, or clash with one that it brings back.
import type { Cell } from './cells';
import { partsOf } from './line-parts';
import { isComment, isImport } from './outline';
import type { Sides, View } from './view';

/** These may not declare a name twice in one block. */
const SOLE_DECLARATIONS = [
  /^\s*(?:export\s+|pub\s+|async\s+)*(?:const|let|function|class|def|fn|func|enum|struct)\s+(?:mut\s+)?([\w$]+)/,
  /^\s*(?:const|let|import(?:\s+type)?)\s+[{[]([^}\]]+)/,
];
const DECLARATIONS = [
  ...SOLE_DECLARATIONS,
  /\b(?:var|type|interface)\s+([\w$]+)/,
  /^\s*(?:from \S+ )?import\s+(?:\*\s+as\s+)?([\w$, ]+?)\s*(?:from\b|$)/,
  /^\s*(?:async\s+)?for\s+([\w, ]+?)\s+in\b.*(?::|; do)\s*$/,
  /^\s*(?:async\s+)?with\b.*\bas\s+(\w+)/,
  /^\s*([\w$]+)\s*(?::=|=(?![=>]))/,
];
const KEY = /^\s*("[^"]*"|[\w$-]+):\s/;
/** Lines that name parameters or the variables of a loop. */
const BINDING = /\b(function|def|fn|func|for|catch|lambda|as)\b|=>|\)[^()]*\{\s*$/;
const KEYWORDS = new Set(
  'true false null undefined None True False nil self this const let var mut new in of as is if else for return export import from type string number boolean int str bool'.split(
    ' ',
  ),
);
const MAX_LINE_LENGTH = 2000;

/** The names that a line's code uses, apart from members, and from strings that have no expression in them. */
function namesIn(line = ''): string[] {
  if (line.length > MAX_LINE_LENGTH || isComment(line)) return [];
  const code = partsOf(line).body.replace(/"[^"{]*"|'[^'{]*'/g, '');
  return (code.match(/(?<![.\w$])[A-Za-z_$][\w$]*/g) ?? []).filter((name) => !KEYWORDS.has(name));
}

const declaredIn = (line = '', patterns = DECLARATIONS) =>
  line.length > MAX_LINE_LENGTH ? [] : patterns.flatMap((pattern) => namesIn(pattern.exec(line)?.[1]));

/** What is left of `names` once each of `others` has taken one equal name away. */
function beyond(names: string[], others: string[]): string[] {
  const left = [...names];
  for (const other of others) if (left.includes(other)) left.splice(left.indexOf(other), 1);
  return left;
}

function addTo<T>(map: Map<string, T[]>, key: string, item: T): void {
  if (!map.get(key)?.push(item)) map.set(key, [item]);
}

export function nameDependencies(sides: Sides, result: View): Cell[][] {
  if (sides.style !== 'code') return [];
  let elsewhere: Set<string> | undefined;
  const isElsewhere = (name: string) => (elsewhere ??= new Set(sides.target.texts.flatMap(namesIn))).has(name);
  return [...sides.contested.flatMap((run) => usedNames(run, result, isElsewhere)), ...declaredTwice(sides, result)];
}

/** Later lines that use what the lines beside them, or their own line, got from the change that goes. */
function usedNames(run: Cell[], result: View, isElsewhere: (name: string) => boolean): Cell[][] {
  const [users, redeclared] = [new Map<string, Cell[]>(), new Set<string>()];
  for (const cell of run.filter((one) => one.later && result.has(one))) {
    for (const name of beyond(declaredIn(cell.now, SOLE_DECLARATIONS), declaredIn(cell.base, SOLE_DECLARATIONS)))
      redeclared.add(name);
    if (!isImport(cell.now ?? ''))
      for (const name of beyond(namesIn(cell.now), namesIn(cell.base))) addTo(users, name, cell);
  }
  const constants = new Set(
    run.flatMap(({ own, target }) => (own && target?.includes('const ') ? declaredIn(target) : [])),
  );
  const reported = new Set<string>();
  return run.flatMap((cell) => {
    const { own, base, target } = cell;
    if (!own || !base || result.text(cell) === cell.now) return [];
    const kept = namesIn(target);
    const going = (target === undefined ? declaredIn(base) : namesIn(base)).filter((name) => !kept.includes(name));
    const isNeeded = (name: string) =>
      (target && BINDING.test(base)) || users.get(name)!.includes(cell) || !isElsewhere(name);
    const needed = going.filter((name) => users.has(name) && !redeclared.has(name) && isNeeded(name));
    if (going.includes('async')) needed.push('await');
    if (/\b(let|var)\b/.test(base)) needed.push(...declaredIn(base).filter((name) => constants.has(name)));
    // Each name's users are listed once, and then one of them stands for all.
    const usersOf = (name: string) =>
      reported.has(name) ? users.get(name)!.slice(0, 1) : (reported.add(name), users.get(name)!);
    return needed.filter((name) => users.has(name)).map((name) => [cell, ...usersOf(name)]);
  });
}

function declaredTwice({ cells }: Sides, result: View): Cell[][] {
  const soleIn = (text = '') => [...declaredIn(text, SOLE_DECLARATIONS), ...(KEY.exec(text)?.slice(0, 1) ?? [])];
  const newIn = (cell: Cell, text: string | undefined) =>
    result.has(cell)
      ? beyond(soleIn(text), soleIn(cell.base)).map((name) => `${name} ${result.anchor(cell, 'parent')?.index}`)
      : [];
  const later = new Map(
    cells.flatMap((cell) => (cell.later ? newIn(cell, cell.now).map((key) => [key, cell] as const) : [])),
  );
  return cells.flatMap((cell) =>
    cell.own && later.size > 0
      ? newIn(cell, cell.target).flatMap((key) => (later.has(key) ? [[cell, later.get(key)!]] : []))
      : [],
  );
}
