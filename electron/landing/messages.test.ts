import { expect, test } from 'vitest';
import { selfCheckRequest } from '../../shared/checks';
import { continuePrompt, fixPrompt, startPrompt } from '../verify/goal/prompts';
import { failuresPrompt } from '../verify/prompts';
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
