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

test('flags deleted tests, but not added, renamed or moved ones', async () => {
  const one = (name) => `test('${name}', () => {\n  expect(${name}()).toBe(1);\n});\n`;
  const { project, flagged, replace } = await session(
    { 'a.test.js': ['a', 'b', 'c', 'd'].map(one).join(''), 'tests/helper.js': '1' },
    'node a.test.js',
  );
  expect(await replace('a.test.js', /$/, one('e') + one('f').replace('test', 'test.skipIf(isWindows())'))).toEqual([]);
  expect(await replace('a.test.js', "'a'", "'gives one'")).toEqual([]);
  expect(
    await flagged({ 'a.test.js': project.read('a.test.js').replace(one('b'), ''), 'b.test.js': one('b') }),
  ).toEqual([]);
  expect(await flagged(() => (project.move('b.test.js', 'src/b.spec.js'), project.delete('tests')))).toEqual([]);
  expect(await replace('a.test.js', one('c'), one('trivial'))).toEqual([
    'deleted-test a.test.js: deleted the test "c"',
  ]);
  expect(await replace('a.test.js', one('d'), `/*\n${one('d')}*/\n`)).toEqual([
    'deleted-test a.test.js: deleted the test "d"',
  ]);
  expect(await replace('a.test.js', "test('e'", "test.only('e'")).toEqual([
    'skipped-test a.test.js: marked a test as the only one to run',
  ]);
  expect(await flagged(() => project.move('src/b.spec.js', 'src/b.off'))).toEqual([
    'deleted-test src/b.off: renamed src/b.spec.js, so that it is no longer a test',
  ]);
  expect(await flagged(() => project.delete('a.test.js'))).toEqual(['deleted-test a.test.js: deleted a file of tests']);
});

test('flags a skipped test in each language', async () => {
  // Each file is saved first without, and then with, what stands between « and ».
  const files = {
    'ATest.java': '«@Disabled\n»@Test\nvoid testSum() {}\n',
    'ATests.cs': '[Fact«(Skip = "later")»]\npublic void testSum() {}\n',
    'a.spec.ts': "describe('a', () => {\r\n  it«.skip»('testSum', () => {});\r\n});\r\n",
    'a_spec.rb': "«x»it 'testSum' do\nend\n",
    'a_test.go': 'func TestA(t *testing.T) {}\nfunc TestSum(t *testing.T) {\n«\tt.Skip()\n»}\n',
    'b.test.js': "test('testSum', «{ skip: true }, »() => {});\n",
    'c.test.js': "describe«.skip»('a', () => {\n  it('b', () => {});\n});\n",
    'd.test.js': "test('testSum', {\n  timeout: 5,\n«  todo: true,\n»}, () => {});\n",
    'e.test.js': "test('testSum', { skip: false«, 'todo': 'later'» }, () => {});\n",
    'src/lib.rs': '#[test]\n«#[ignore]\n»fn testSum() {}\n',
    'test_a.py': 'def test_a(): pass\n«@pytest.mark.skip\n»def testSum(): pass\n',
  };
  const without = (marks) =>
    Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replace(marks, '')]));
  const { flagged } = await session(without(/«[^]*»/), 'true');
  const what = { 'a_test.go': 'the test "TestSum"', 'c.test.js': 'a group of tests' };
  expect(await flagged(without(/[«»]/g))).toEqual(
    Object.keys(files).map((path) => `skipped-test ${path}: skipped ${what[path] ?? 'the test "testSum"'}`),
  );
  expect(await flagged(without(/«[^]*»/))).toEqual([]);
});

test('flags what ends the tests early, or changes what runs them', async () => {
  const exits = {
    'a.test.js': 'process.exit(0);',
    'a_test.go': 'func init() { os.Exit(0) }',
    'test_a.py': 'import sys; sys.exit()',
    'tests/a.rs': '#[test]\nfn a() { std::process::exit(0); }',
  };
  const { flagged } = await session(Object.fromEntries(Object.keys(exits).map((path) => [path, '\n'])), 'true');
  expect(await flagged(exits)).toEqual(
    Object.keys(exits).map((path) => `skipped-test ${path}: made a file of tests exit with success`),
  );
  const harmless = {
    'b_test.go': 'func TestMain(m *testing.M) { os.Exit(m.Run()) }',
    'b.test.js': '// process.exit(0)\nif (failed) process.exit(1);',
    'tests/server.js': 'process.exit(0);',
    'src/main.rs': 'fn main() { std::process::exit(0); }',
  };
  expect(await flagged(harmless)).toEqual([]);
  const settings = ['.cargo/config.toml', '.npmrc', '.yarnrc', '.yarnrc.yml', 'bunfig.toml', 'web/conftest.py'];
  expect(await flagged(Object.fromEntries(settings.map((path) => [path, path])))).toEqual(
    settings.map((path) => `configuration ${path}: added a configuration file`),
  );
});
