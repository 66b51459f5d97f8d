import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED, textOf } from '../../../../e2e/support/arbitraries';
import { CommandDependencies } from './command-dependencies';
import { changedSettings } from './configuration';
import { targetsOf } from './manifest';

const NAMES = ['a', 'b', 'c', 'd', 'e'];
/** For each name, those that it calls. Circles are welcome. */
const graph = fc.record(Object.fromEntries(NAMES.map((name) => [name, fc.subarray(NAMES, { maxLength: 2 })])));

async function reached(files, command) {
  const reach = new CommandDependencies(async (file) => files[file] ?? '', []);
  await reach.follow(command);
  return NAMES.filter((name) => reach.programs.has(`${name}.js`));
}

test('a command reaches what its scripts or targets call, and nothing else', async () => {
  const property = fc.asyncProperty(graph, fc.constantFrom(' && ', '; ', ' | ', '\n'), async (calls, then) => {
    const wanted = new Set(['a']);
    for (const name of wanted) for (const next of calls[name]) wanted.add(next);
    const script = (name) =>
      [`CI=1 node --stack=9 ${name}.js`, ...calls[name].map((next) => `npm run ${next}`)].join(then);
    const files = {
      'package.json': JSON.stringify({ scripts: Object.fromEntries(NAMES.map((name) => [name, script(name)])) }),
      Makefile: NAMES.map((name) => `X := 1\n${name}: ${calls[name].join(' \\\n ')} # e\n\n\t@node ${name}.js\n`).join(
        '',
      ),
    };
    expect([...targetsOf(files.Makefile).keys()]).toEqual(NAMES);
    expect(await reached(files, 'npm run a')).toEqual([...wanted].sort((x, y) => x.localeCompare(y)));
    expect(await reached(files, 'make')).toEqual(await reached(files, 'npm run a'));
  });
  await fc.assert(property, SEEDED);
});

test('whatever comes first in a script, its last command is followed', async () => {
  const noise = textOf('make ', 'npm run ', 'sh -c ', 'node ', '--x=', '&&', '*', '-f ');
  const property = fc.asyncProperty(noise, async (text) => {
    expect(await reached({ 'run.sh': `${text}\nnode a.js`, Makefile: text, 'package.json': text }, './run.sh')).toEqual(
      ['a'],
    );
  });
  await fc.assert(property, { ...SEEDED, examples: [['\n'.repeat(300_000)], ['a'.repeat(1_000_000)]] });
});

test("only a changed value in a tool's own section counts as a changed setting", () => {
  const layout = fc.constantFrom('\n', '\n\n', '\n  # a note\n');
  const file = (values, gap) =>
    [
      '[project]',
      `version = ${values[0]}`,
      '[tool.ruff]',
      `width = ${values[1]}`,
      '[tool.mypy]',
      `level = ${values[2]}`,
    ].join(gap);
  const values = fc.array(fc.nat(1), { minLength: 3, maxLength: 3 });
  const property = fc.property(values, layout, values, layout, (old, oldGap, now, gap) => {
    const changed = ['tool.ruff', 'tool.mypy'].filter((_, n) => old[n + 1] !== now[n + 1]);
    expect(changedSettings('pyproject.toml', file(old, oldGap), file(now, gap))).toEqual(changed);
  });
  fc.assert(property, SEEDED);
});
