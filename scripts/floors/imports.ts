import path from 'node:path';
import { parseSync, Visitor } from 'vite';

export interface Import {
  /** A path from the project's root, with no extension. */
  module: string;
  dynamic: boolean;
}

/** The project's own modules that a file imports, for their types too. */
export function importsOf(file: string, text: string): Import[] {
  const found: Import[] = [];
  const add = (source: unknown, dynamic = false) => {
    if (typeof source !== 'string' || !source.startsWith('.')) return;
    const module = path.posix.join(path.posix.dirname(file), source).replace(/(\.[jt]sx?|\/)?(\?.*)?$/, '');
    found.push({ module, dynamic });
  };
  new Visitor({
    ImportDeclaration: ({ source }) => add(source.value),
    ExportAllDeclaration: ({ source }) => add(source.value),
    ExportNamedDeclaration: ({ source }) => add(source?.value),
    ImportExpression: ({ source }) => add('value' in source && source.value, true),
    TSImportType: ({ source }) => add(source.value),
  }).visit(parseSync(file, text).program);
  return found;
}
