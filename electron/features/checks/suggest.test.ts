import { expect, test } from 'vitest';
import { start } from '../../snapshots/testing/start';
import { suggestChecks } from './suggest';

const suggested = async (files) =>
  (await suggestChecks((await start(files)).root)).map(({ name, run }) => `${name}: ${run}`);
const manifest = (fields) => JSON.stringify({ scripts: { test: 'vitest', build: 'tsc', dev: 'vite' }, ...fields });

test.each([
  [{ 'package.json': manifest({}) }, ['build: npm run build', 'test: npm test']],
  [{ 'package.json': manifest({}), 'pnpm-lock.yaml': '' }, ['build: pnpm run build', 'test: pnpm test']],
  [{ 'package.json': manifest({}), 'bun.lock': '' }, ['build: bun run build', 'test: bun run test']],
  [
    { 'package.json': manifest({ packageManager: 'yarn@4.1.0' }), 'bun.lock': '' },
    ['build: yarn run build', 'test: yarn test'],
  ],
  [{ 'package.json': manifest({ scripts: { test: 'echo "Error: no test specified" && exit 1' } }) }, []],
  [{ 'package.json': 'null', Makefile: 'test := 1\nbuild ::= 2\n' }, []],
  [
    { 'pyproject.toml': '# "mypy"\n[tool.ruff.lint]\n[dependency-groups]\ndev = ["pytest>=8"]', 'uv.lock': '' },
    ['lint: uv run ruff check .', 'test: uv run pytest'],
  ],
])('suggests from %j', async (files, expected) => {
  expect(await suggested(files)).toEqual(expected);
});

test('reads files with a BOM and CRLF, and gives every suggestion its own name', async () => {
  const files = {
    'package.json': '\uFEFF{\r\n"scripts": {"test": "jest"}\r\n}\r\n',
    Makefile: '\uFEFFlint test: deps\r\n\techo\r\n',
    'Cargo.toml': '',
    'go.mod': '',
    'pyproject.toml': '\uFEFF[tool.pytest.ini_options]\r\n',
  };
  expect(await suggested(files)).toEqual([
    'test: npm test',
    'lint: make lint',
    'make-test: make test',
    'check: cargo check',
    'cargo-test: cargo test',
    'vet: go vet ./...',
    'go-test: go test ./...',
    'pytest-test: pytest',
  ]);
});
