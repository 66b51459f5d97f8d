import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { writeFiles } from '../../../e2e/support/repository';
import { isReproducible } from './reproducible';

const TAG = 'Signature: 8a477f597d28d172789f06886806bc55\n# A cache.\n';
const npm = (...names) => ({
  'node_modules/.package-lock.json': JSON.stringify({ packages: Object.fromEntries(names.map((name) => [name, {}])) }),
  ...Object.fromEntries(names.map((name) => [`${name}/index.js`, ''])),
});
const VENV = { 'env/pyvenv.cfg': 'home = /usr/bin\n', 'env/bin/pip': '', 'env/lib/python3/site-packages/a.py': '' };

test.each([
  [true, 'node_modules/', npm('node_modules/a', 'node_modules/@scope/b')],
  [true, 'web/node_modules/', npm('web/node_modules/a')],
  [true, 'node_modules/', { 'node_modules/.modules.yaml': '', 'node_modules/.pnpm/a/index.js': '' }],
  [false, 'node_modules/', { 'node_modules/a/index.js': '' }],
  [false, 'node_modules/', { ...npm('node_modules/a'), 'node_modules/mine/index.js': '' }],
  [false, 'node_modules/', { ...npm('node_modules/a'), 'node_modules/.env': '' }],
  [false, 'test/node_modules/', { 'node_modules/.yarn-integrity': '', 'test/node_modules/a/index.js': '' }],
  [true, 'env/', VENV],
  [true, 'env/lib/', VENV],
  [false, 'env/', { ...VENV, 'env/results.csv': '' }],
  [false, '.venv/', { '.venv/bin/mine': '' }],
  [true, 'anything/', { 'anything/CACHEDIR.TAG': TAG, 'anything/debug/app': '' }],
  [false, 'target/', { 'target/CACHEDIR.TAG': 'Signature: none', 'target/app': '' }],
  [false, 'build/', { 'build/compile.ts': '' }],
  [true, '__pycache__/', { 'a.py': '', '__pycache__/a.cpython-312-pytest-8.1.pyc': '' }],
  [false, '__pycache__/', { 'a.py': '', '__pycache__/b.cpython-312.pyc': '' }],
  [true, 'a.o', { 'a.c': '', 'a.o': '\x7fELF' }],
  [false, 'a.o', { 'a.c': '', 'a.o': 'the output of a job' }],
  [false, 'a.o', { 'a.o': '\x7fELF' }],
  [false, 'gone', {}],
])('%s for %s among %j', (expected, file, files) => {
  const root = mkdtempSync(path.join(tmpdir(), 'reproducible-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  writeFiles(root, files);
  expect(isReproducible(root, file)).toBe(expected);
});
