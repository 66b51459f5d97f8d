import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED, textOf } from '../../../e2e/support/arbitraries';
import { joinArgs, offers, picks, userArgs } from './flags';

const PICKERS = { alone: ['--continue'], withValue: ['--resume'] };

test("a resume drops every pick of a conversation, and keeps the user's other arguments in order", () => {
  const own = fc.constantFrom(['--model', 'opus'], ['--resumed'], ['--continue-on-error'], ['--x=--resume']);
  const pick = fc.constantFrom(['--continue'], ['--resume'], ['--resume', 'abc'], ['--resume=abc']);
  const groups = fc.array(
    fc.oneof(
      own.map((args) => ({ args, kept: true })),
      pick.map((args) => ({ args })),
    ),
  );
  const property = fc.property(groups, (all) => {
    const args = all.flatMap((group) => group.args);
    expect(picks(args, PICKERS)).toBe(all.some(({ kept }) => !kept));
    expect(userArgs({ args }, PICKERS)).toEqual(args);
    expect(userArgs({ args, conversation: 'c' }, PICKERS)).toEqual(all.flatMap((one) => (one.kept ? one.args : [])));
  });
  fc.assert(property, SEEDED);
});

test('a flag is offered only where the help names that very flag', () => {
  const property = fc.property(textOf('--ports', '--port-range', '--no--port', ' '), (help) => {
    expect(offers(help, '--port')).toBe(false);
    expect(offers(`${help} -p, --port=<n>${help}`, '--port')).toBe(true);
  });
  fc.assert(property, SEEDED);
});

test("a session's own model takes the place of the one in the settings", () => {
  const single = [
    ['--model', '-m'],
    ['--sandbox', '-s'],
  ];
  expect(joinArgs(['-m', 'a', '--search', '-s', 'x'], ['--model=b'], single)).toEqual([
    '--search',
    '-s',
    'x',
    '--model=b',
  ]);
});
