import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '../../../../e2e/support/arbitraries';
import { readSuite } from './cases';

const WRITERS = {
  'a.test.ts': (name, skip) => `  test${skip ? '.skip' : ''}('${name}', () => {\n  run();\n});`,
  'b.spec.js': (name, skip) => `it${skip ? '.skip' : ''}.each([1].map(f).sort())("${name}", (n) => run(n));`,
  'test_a.py': (name, skip) => `${skip ? '@pytest.mark.skip\n' : ''}def ${name}():\n    run()`,
  'a_spec.rb': (name, skip) => `${skip ? 'x' : ''}it "${name}" do\n  run\nend`,
  'a.rs': (name, skip) => `#[test]\n${skip ? '#[ignore]\n' : ''}fn ${name}() {}`,
  'ATest.java': (name, skip) => `${skip ? '@Disabled\n' : ''}@Test\nvoid ${name}() {}`,
};

test('every case and every skip is found, in each language and among comments', () => {
  const gap = fc.constantFrom('\n', '\n\n', '\n// a note\n', '\n/* it("gone", f) */\n');
  const property = fc.property(
    fc.constantFrom(...Object.keys(WRITERS)),
    fc.array(fc.boolean()),
    gap,
    (file, skips, between) => {
      const names = skips.map((_, n) => `test_${n}`);
      const suite = readSuite(file, names.map((name, n) => WRITERS[file](name, skips[n])).join(between));
      expect(suite.cases.map(({ name }) => name)).toEqual(names);
      expect(suite.skips).toEqual(names.filter((_, n) => skips[n]));
    },
  );
  fc.assert(property, SEEDED);
});

// A pattern that can match these in more than one way would hold up the engine for years.
test.each([`it${'.a()'.repeat(200)};`, `it("${'\\a'.repeat(200)}" + more, f)`])(
  'no case is seen in line %#',
  (line) => {
    expect(readSuite('a.test.ts', line).cases).toEqual([]);
  },
);
