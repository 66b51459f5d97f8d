import type { Parser } from '@lezer/common';
import { nextSlice, sliceIsOver } from '../../base/scheduling';
import { bracketBalance } from './line-parts';
import { styleOf } from './outline';

const script = (dialect: string) => async () => (await import('@lezer/javascript')).parser.configure({ dialect });

/** The editor's grammars. Each is loaded when a merge first meets its language. */
const GRAMMARS: [RegExp, () => Promise<Parser>][] = [
  [/\.[cm]?jsx?$/, script('jsx')],
  [/\.[cm]?ts$/, script('ts')],
  [/\.tsx$/, script('jsx ts')],
  [/\.(jsonc?|ipynb|webmanifest)$/, async () => (await import('@lezer/json')).parser],
  [/\.pyi?$/, async () => (await import('@lezer/python')).parser],
  [/\.ya?ml$/, async () => (await import('@lezer/yaml')).parser],
  [/\.css$/, async () => (await import('@lezer/css')).parser],
  [/\.(scss|less)$/, async () => (await import('@lezer/sass')).parser],
  [/\.(html?|vue|svelte)$/, async () => (await import('@lezer/html')).parser],
  [/\.(xml|svg|plist|csproj)$/, async () => (await import('@lezer/xml')).parser],
  [/\.rs$/, async () => (await import('@lezer/rust')).parser],
  [/\.go$/, async () => (await import('@lezer/go')).parser],
  [/\.java$/, async () => (await import('@lezer/java')).parser],
  [/\.(c|h|cc|cpp|cxx|hpp)$/, async () => (await import('@lezer/cpp')).parser],
  [/\.php$/, async () => (await import('@lezer/php')).parser],
];

/** How many errors a file's grammar finds in it. Where there is none, code is judged by its brackets. */
export async function syntaxErrors(path: string, content: Buffer): Promise<number> {
  const parser = await GRAMMARS.find(([pattern]) => pattern.test(path.toLowerCase()))?.[1]();
  if (!parser) return styleOf(path) === 'code' ? Math.abs(bracketBalance(content.toString('latin1'))) : 0;
  const parse = parser.startParse(new TextDecoder().decode(content));
  let tree;
  while (!(tree = parse.advance())) if (sliceIsOver()) await nextSlice();
  let errors = 0;
  for (const cursor = tree.cursor(); cursor.next();) {
    if (cursor.type.isError || cursor.name === 'MismatchedCloseTag' || cursor.name === 'MissingCloseTag') errors++;
  }
  return errors;
}
