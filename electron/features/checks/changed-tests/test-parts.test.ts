import { expect, test } from 'vitest';
import { CommandDependencies } from '../edits/command-dependencies';
import { withTestsOf } from './test-parts';

async function restored(path, was, now, command = 'true') {
  const reach = new CommandDependencies(async (file) => (file === path ? was : ''), []);
  await reach.follow(command);
  return withTestsOf(was, now, path, reach).replace(/\n+/g, '\n');
}

test('only the parts of a file that are tests, or run them, are put back', async () => {
  const project = (version, options) => `[project]\nversion = ${version}\n${options}[tool.ruff]\nfix = true\n`;
  const pytest = (ignored) => `[tool.pytest.ini_options]\naddopts = [\n  "${ignored}",\n]\n`;
  expect(await restored('pyproject.toml', project(1, pytest('-q')), project(2, pytest('--ignore=a')))).toBe(
    project(2, pytest('-q')),
  );
  expect(await restored('pyproject.toml', project(1, ''), project(2, pytest('--ignore=a')))).toBe(project(2, ''));
  expect(await restored('setup.cfg', '', '[tool:pytest]\naddopts = --ignore=a')).toBe('\n');

  const makefile = (files, sources) => `CC := cc\ntest: app\n\t./run \\\n  ${files}\napp: ${sources}\n\tcc $^\n`;
  expect(await restored('Makefile', makefile('a b', 'a.c'), makefile('a', 'a.c b.c'), 'make')).toBe(
    makefile('a b', 'a.c b.c'),
  );

  const manifest = (unit, build, jest) => ({ scripts: { test: 'npm run build && npm run unit', unit, build }, jest });
  const [was, now] = [manifest('jest', 'old', undefined), manifest('jest a', 'new', { roots: ['a'] })];
  expect(JSON.parse(await restored('package.json', JSON.stringify(was), JSON.stringify(now), 'npm test'))).toEqual(
    manifest('jest', 'new', undefined),
  );
});
