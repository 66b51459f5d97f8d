import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED, textOf } from '../../../e2e/support/arbitraries';
import { selfCheckRequest } from '../../../shared/checks';
import { failuresPrompt } from '../checks/prompts';
import { continuePrompt, fixPrompt, startPrompt } from '../goals/prompts';
import { draftMessage } from './messages';

const draft = (...prompts) =>
  draftMessage(
    prompts.map((prompt, index) => ({ n: index + 1, prompt })),
    [],
  );

test('a drafted message leaves out what Turnwise said to the agent, unless that is all there is', () => {
  const check = { name: 'test', run: 'npm test', outcome: 'failed', exitCode: 1, output: '' };
  const block = failuresPrompt([check]);
  const followUps = [
    block,
    failuresPrompt([check, check]),
    fixPrompt('It sums', 'No.', []),
    continuePrompt('It sums', null),
  ];
  const verified = `Add a cart\n\nIn cents.\n\n${selfCheckRequest([check, check])}`;
  expect(draft(verified, ...followUps)).toBe('Add a cart\n\nIn cents.');
  expect(draft(startPrompt('It sums'), ...followUps)).toBe('Goal: It sums');
  expect(draft(verified, block, 'Add tax')).toBe('Add a cart\n\n- Add a cart\n- Add tax');
  expect(draft(block)).toMatch(/^Fix the failing check: test\./);
});

test('any prompts give a subject of at most 72 characters, a blank line after it, and no control bytes', () => {
  const property = fc.property(
    fc.array(textOf('Add a discount field ', 'Not met yet: '), { maxLength: 3 }),
    (prompts) => {
      expect(draft(...prompts)).toMatch(/^\S\P{Cc}{0,71}(\n\n[\P{Cc}\n\t]+)?$/u);
    },
  );
  fc.assert(property, SEEDED);
});
