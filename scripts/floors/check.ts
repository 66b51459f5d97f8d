// Fails if an import breaks the order of the floors. Tests and their helpers may import anything.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { engine } from './engine';
import { importsOf } from './imports';
import { renderer } from './renderer';
import { violations, type Imports } from './rules';

const NOT_SOURCE = /\.(test|d)\.tsx?$|(^|\/)testing(\/|\.ts$)/;

function importsUnder(root: string): Imports {
  const files = readdirSync(root, { recursive: true, encoding: 'utf8' })
    .map((file) => `${root}/${file.replaceAll(path.sep, '/')}`)
    .filter((file) => /\.tsx?$/.test(file) && !NOT_SOURCE.test(file));
  return new Map(files.map((file) => [file.replace(/\.tsx?$/, ''), importsOf(file, readFileSync(file, 'utf8'))]));
}

const found = [engine, renderer].flatMap((layout) => violations(layout, importsUnder(layout.root)));
for (const violation of found) console.error(violation);
process.exitCode = found.length ? 1 : 0;
