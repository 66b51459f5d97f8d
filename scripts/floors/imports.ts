import path from 'node:path';
import { parseSync, Visitor } from 'vite';

/** The project's own modules that a file imports, as paths from the project's root with no extension. */
export function importsOf(file: string, text: string): string[] {
  const sources: unknown[] = [];
  new Visitor({
    ImportDeclaration: ({ source }) => void sources.push(source.value),
    ExportAllDeclaration: ({ source }) => void sources.push(source.value),
    ExportNamedDeclaration: ({ source }) => void sources.push(source?.value),
    ImportExpression: ({ source }) => void sources.push('value' in source && source.value),
    TSImportType: ({ source }) => void sources.push(source.value),
  }).visit(parseSync(file, text).program);
  return sources.flatMap((source) =>
    typeof source === 'string' && source.startsWith('.')
      ? path.posix.join(path.posix.dirname(file), source).replace(/(\.tsx?|\/)?(\?.*)?$/, '')
      : [],
  );
}
