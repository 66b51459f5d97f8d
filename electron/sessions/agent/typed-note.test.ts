import { expect, test } from 'vitest';
import { DISREGARD, withoutNote } from '../../turns';
import { DraftEditor } from './draft-editor';
import { isFinishedPrompt, putNote } from './typed-note';

const OLD = '[Turnwise: the user undid your changes for "Añadir". Read these again before you edit them: a.ts.]';
const NEW = '[Turnwise: the user put back your changes.]';

/** Puts `note` into an input with the cursor at `|`, which wraps at any letter and hides the spaces at a row's end. */
async function put(start, note, { typed = '', deletions = Infinity } = {}) {
  const [before, after] = start.split('|').map((side) => Array.from(side));
  const read = () => {
    const rows = [...before, ...after].map((letter, index) => (index % 53 === 52 ? `${letter}\n` : letter));
    const shown = (part) => part.join('').replace(/ +\n/g, '\n');
    return { before: shown(rows.slice(0, before.length)), after: shown(rows.slice(before.length)) };
  };
  const reach = (key, letters) => (key.includes(';5') ? Array.from(/^ *\S*/.exec(letters.join(''))[0]).length : 1);
  const write = (keys) => {
    for (const [key, pasted] of keys.matchAll(/\x1b\[200~(.*?)\x1b\[201~|\x1b\[[\d;]*./g)) {
      if (pasted) before.push(...Array.from(pasted));
      else if (key.endsWith('D')) after.unshift(...before.splice(-reach(key, before.toReversed())));
      else if (key.endsWith('C')) before.push(...after.splice(0, reach(key, after)));
      else if (deletions-- > 0) after.splice(0, reach(key, after));
    }
  };
  await putNote(new DraftEditor(read, write), read(), note, typed);
  return [...before, ...after].join('').replace(/ +/g, ' ').trim();
}

test.concurrent.each([
  ['fix| it, and the tests of it too', NEW, `fix it, and the tests of it too ${NEW}`],
  [`fix it ${NEW}|`, NEW, `fix it ${NEW}`],
  [`fix it ${OLD}|`, NEW, `fix it ${NEW}`],
  [`|fix it ${OLD} and more`, null, 'fix it and more'],
  [`${OLD} one ${OLD} two|`, null, 'one two'],
])('%s with the note %s', async (start, note, result) => {
  expect(await put(start, note)).toBe(result);
});

test('a note that the user has pasted stays, and one that cannot be deleted is withdrawn @slow', async () => {
  expect(await put(`Why ${OLD}?|`, null, { typed: `Why ${OLD}?` })).toBe(`Why ${OLD}?`);
  expect(await put(`fix ${OLD}|`, NEW, { deletions: 0 })).toBe(`fix ${OLD} ${DISREGARD} ${NEW}`);
  expect(await put(`fix ❤️ ${OLD}|`, NEW)).toBe(`fix ❤️ ${OLD} ${DISREGARD} ${NEW}`);
  expect(withoutNote(await put(`fix ${OLD}|`, NEW, { deletions: 4 }))).toBe('fix');
});

test('only a prompt takes a note: no command, completion or continued line', () => {
  const takes = (before) => isFinishedPrompt({ before, after: '' }, /^[@/$]/);
  const prompts = [
    '2 things',
    '修复',
    '> quoted',
    'see @a.ts ',
    'a/b',
    'thanks :)',
    'fix #12',
    '/src/a.ts is wrong',
    ` !not a command ${OLD}`,
  ];
  const others = ['', ' \n', '/clear', '/review all', '!ls', 'exit', 'see @READ', 'use $ski', 'more\\'];
  expect([...prompts, ...others].filter(takes)).toEqual(prompts);
});
