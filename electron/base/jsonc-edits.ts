import { diffArrays } from 'diff';
import {
  applyEdits,
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  modify,
  parseTree,
  type Node,
} from 'jsonc-parser';
import { isDeepStrictEqual } from 'node:util';

/** An undefined value removes the setting. */
export interface Edit {
  path: string[];
  value: unknown;
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Touches only the values that differ, so that the comments between them stay. */
export function editsBetween(path: string[], old: unknown, value: unknown): Edit[] {
  if (!isRecord(old) || !isRecord(value)) return isDeepStrictEqual(old, value) ? [] : [{ path, value }];
  return Object.keys({ ...old, ...value }).flatMap((key) => editsBetween([...path, key], old[key], value[key]));
}

const formattingOptions = { insertSpaces: true, tabSize: 2 };

function nodeAt(text: string, path: (string | number)[]) {
  const root = parseTree(text, [], { allowTrailingComma: true });
  return root && findNodeAtLocation(root, path);
}

export function applyEdit(text: string, { path, value }: Edit): string {
  const node = nodeAt(text, path);
  if (value === undefined) return node?.parent ? without(text, node.parent) : text;
  if (Array.isArray(value) && node?.type === 'array') return withItems(text, path, getNodeValue(node), value);
  return applyEdits(text, modify(text, path, value, { formattingOptions }));
}

/** Changes a list item by item, since replacing it would take the comments in it. */
function withItems(text: string, path: string[], old: unknown[], items: unknown[]): string {
  let at = 0;
  for (const { added, removed, value } of diffArrays(old, items)) {
    for (const item of value) {
      const place = [...path, at];
      if (added) text = applyEdits(text, modify(text, place, item, { formattingOptions, isArrayInsertion: true }));
      if (removed) text = without(text, nodeAt(text, place)!);
      else at++;
    }
  }
  return text;
}

/** The library's own removal also takes the comments of the neighbours. */
function without(text: string, property: Node): string {
  const commaAfter = ({ offset, length }: Node) => {
    const scanner = createScanner(text, true);
    scanner.setPosition(offset + length);
    scanner.scan();
    return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
  };
  const siblings = property.parent!.children!;
  const previous = siblings[siblings.indexOf(property) - 1];
  const comma = commaAfter(property) ?? (previous && commaAfter(previous));
  const end = property.offset + property.length;
  const ownLine = /^,?[ \t]*\r?\n/.test(text.slice(end)) && /\r?\n[ \t]*$/.exec(text.slice(0, property.offset));
  const start = ownLine ? ownLine.index : property.offset;
  return applyEdits(text, [
    { offset: start, length: end - start, content: '' },
    ...(comma === undefined ? [] : [{ offset: comma, length: 1, content: '' }]),
  ]);
}
