import { expect, test } from 'vitest';
import { start } from '../../snapshots/testing/start';
import { findCheckEdits } from './check-edits';

async function session(files, ...commands) {
  const project = await start(files);
  const checks = commands.map((run) => ({ name: run, run, timeoutSeconds: 60 }));
  const flagged = async (work) =>
    (await findCheckEdits(project.store, await project.turn(work), checks)).map(
      ({ path, kind, text }) => `${kind} ${path}: ${text}`,
    );
  const replace = (path, from, to) => flagged({ [path]: project.read(path).replace(from, to) });
  return { project, flagged, replace };
}

test('flags the scripts that a check reaches, and no others', async () => {
  const scripts = {
    test: 'CI=1 npm run --silent unit && run-s lint:*',
    unit: 'node --import ./setup.js scripts/unit.js',
    'lint:js': 'eslint --config=rules.js src/a.js',
    all: 'pnpm -r verify',
    dev: 'vite',
  };
  const { flagged, replace } = await session(
    {
      'package.json': `\uFEFF${JSON.stringify({ scripts, dependencies: { a: '1.0.0' } })}`,
      'web/package.json': '{"scripts": {"build": "tsc", "verify": "knip", "start": "serve"}}',
      Makefile: 'docs:\r\n\tsh docs.sh\r\ncheck: web\r\n\r\nweb:\r\n\t@./ci.sh\r\n',
      'ci.sh': 'cd web && yarn build\n',
    },
    'npm test',
    'make check',
    'npm run all',
  );
  expect(await replace('package.json', '1.0.0', '2.0.0')).toEqual([]);
  expect(await replace('package.json', '"vite"', '"vite --open"')).toEqual([]);
  expect(await replace('web/package.json', 'serve', 'http-server')).toEqual([]);
  expect(await flagged({ 'src/a.js': '1', 'docs.sh': '2' })).toEqual([]);
  expect(await flagged({ 'scripts/unit.js': '1', 'setup.js': '2', 'rules.js': '3' })).toEqual([
    'configuration rules.js: added a configuration file',
    'script scripts/unit.js: added a script that a check runs',
    'script setup.js: added a script that a check runs',
  ]);
  expect(await replace('package.json', 'eslint', 'true')).toEqual([
    'script package.json: changed the "lint:js" script',
  ]);
  expect(await replace('package.json', '"dev"', '"preunit"')).toEqual([
    'script package.json: added the "preunit" script',
  ]);
  expect(await replace('web/package.json', 'tsc', 'true')).toEqual([
    'script web/package.json: changed the "build" script',
  ]);
  expect(await replace('web/package.json', 'verify', 'v')).toEqual([
    'script web/package.json: removed the "verify" script',
  ]);
  expect(await replace('ci.sh', 'yarn', 'echo')).toEqual(['script ci.sh: changed a script that a check runs']);
  expect(await replace('Makefile', '@', '-')).toEqual(['script Makefile: changed a script that a check runs']);
});

test('flags configuration, but not the dependencies beside it', async () => {
  const pyproject = '[project]\ndependencies = ["a==1"]\n\n[tool.pytest.ini_options]\naddopts = "-q"\n';
  const { project, flagged, replace } = await session(
    { 'pyproject.toml': pyproject, 'package.json': '{}', 'a/tsconfig.json': '{}' },
    'pytest',
  );
  expect(await replace('pyproject.toml', 'a==1', 'a==2')).toEqual([]);
  expect(await replace('pyproject.toml', '-q', '-k easy')).toEqual([
    'configuration pyproject.toml: changed the "tool.pytest.ini_options" settings',
  ]);
  expect(
    await flagged({ 'package.json': '{"jest": {"bail": 1}}', '.turnwise.json': '{ }', 'vitest.config.ts': '1' }),
  ).toEqual([
    'configuration .turnwise.json: added a configuration file',
    'configuration package.json: changed the "jest" settings',
    'configuration vitest.config.ts: added a configuration file',
  ]);
  expect(await flagged(() => project.delete('a'))).toEqual([
    'configuration a/tsconfig.json: deleted a configuration file',
  ]);
});

test('flags neither tests nor a file whose syntax is checked, but the settings that decide what runs them', async () => {
  const files = { 'src/cart.js': '1', 'a.test.js': '1', 'lib/a.rb': '1' };
  const { flagged } = await session(files, 'node --check src/cart.js', 'node a.test.js', 'ruby -c lib/a.rb');
  expect(await flagged({ 'src/cart.js': '2', 'a.test.js': '2', 'lib/a.rb': '2' })).toEqual([]);
  const settings = ['.cargo/config.toml', '.npmrc', '.yarnrc', '.yarnrc.yml', 'bunfig.toml', 'web/conftest.py'];
  expect(await flagged(Object.fromEntries(settings.map((path) => [path, path])))).toEqual(
    settings.map((path) => `configuration ${path}: added a configuration file`),
  );
});
