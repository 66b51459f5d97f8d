import { expect, test } from 'vitest';
import { readAnswer } from './answer';
import { refuseTooMuch } from './prompt';

const lines = {
  kind: 'lines',
  id: 'first',
  path: 'a.md',
  by: [],
  line: 3,
  above: 'one\ntwo\n',
  current: 'Title\n=======\n',
  restored: '',
  below: 'five\nsix\n',
};
const file = { kind: 'file', id: 'second', path: 'logo.png', by: [], current: null, restored: null };
const json = (...resolutions) => JSON.stringify({ resolutions }, null, 1);
const read = (reply) => readAnswer(reply, [lines, file], 'Codex');
const SIDE = { conflict: 2, take: 'restored' };

test.each([
  ['plain', json({ conflict: 1, text: '  x\n' }, SIDE), { text: '  x\n' }],
  ['in prose', `Here:\n\`\`\`json\n${json(SIDE, { conflict: 1, text: '}{' })}\n\`\`\`\nDone.`, { text: '}{' }],
  ['with loose values', json({ conflict: 'Conflict 1', take: ' Current', text: '' }, SIDE), 'current'],
  ['with no lines', json({ conflict: 1, take: null, text: '' }, SIDE), { text: '' }],
  ['beside an example', `${json({ conflict: 1, take: 'current' }, SIDE)} as in ${json()}`, 'current'],
  ["with a side's own underline", json({ conflict: 1, text: 'Other\n=======\n' }, SIDE), { text: 'Other\n=======\n' }],
])('an answer is read: %s', (_, reply, first) => {
  expect(read(reply)).toEqual({ first, second: 'restored' });
});

test.each([
  ['I merged it.', /no list of resolutions\. Nothing was changed\. It said: I merged it/],
  [json({ conflict: 1, text: 'x' }, SIDE).slice(0, -9), /broken or cut short/],
  [json(SIDE), /does not settle a\.md:3/],
  [json({ conflict: 1 }, SIDE), /does not settle a\.md:3/],
  [json({ conflict: 1, take: 'both' }, SIDE), /resolutions\.0\.take/],
  [json({ conflict: 3, take: 'current' }, SIDE), /no conflict 3/],
  [json({ conflict: 1, take: 'current', text: 'x' }, SIDE), /a\.md:3 in two ways/],
  [json({ conflict: 1, text: '<<<<<<< current\nx\n=======\n>>>>>>>\n' }, SIDE), /conflict markers/],
  [json({ conflict: 1, text: 'one\ntwo\nx\n' }, SIDE), /repeats the lines around it/],
  [json({ conflict: 1, text: 'x\nfive\nsix' }, SIDE), /repeats the lines around it/],
  [json({ conflict: 1, take: 'current' }, { conflict: 2, text: 'x' }), /logo\.png stands where only a side/],
])('an unusable answer is an error: %j', (reply, cause) => {
  expect(() => read(reply)).toThrow(cause);
});

test('too many conflicts, or too long ones, are refused', () => {
  expect(() => refuseTooMuch(Array(50).fill(lines))).not.toThrow();
  expect(() => refuseTooMuch(Array(51).fill(lines))).toThrow('51 conflicts');
  expect(() => refuseTooMuch([{ ...lines, current: 'é'.repeat(50_000) }])).toThrow('over 90,000 bytes');
});
