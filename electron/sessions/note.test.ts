import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { writeFiles } from '../../e2e/support/repository';
import { startWorld } from '../../e2e/support/world';

const lines = (first, last) => [first, ...'abcdefgh'.split(''), last, ''].join('\n');

test('the note says how the files differ now from how the agent knows them @slow', async () => {
  const { turnwise, api, open } = await startWorld({ 'a.md': lines('one', 'two'), 'old.md': 'moved\n' });
  const script = `read -r line; printf '${lines('1', '2')}' > a.md; mv old.md new.md; cat > /dev/null`;
  writeFileSync(turnwise.data.settings, JSON.stringify({ agents: { mine: { command: 'sh', args: ['-c', script] } } }));
  const session = await open({ agent: 'mine' });
  await session.keys('Use digits\r');
  await api.sessions.wait(session);
  const note = async () => (await session.now()).note;
  const after = async (...requests) => {
    for (const request of requests) expect(await session.restore(request)).toMatchObject({ status: 'done' });
    return note();
  };
  const [undo, putBack] = ['undo', 'redo'].map((kind) => ({ kind, turn: 1 }));
  const hunk = { ...undo, file: 'a.md', hunk: { oldStart: 0, oldLines: 1, newStart: 0, newLines: 1 } };

  expect(await after(undo)).toBe(
    '[Turnwise: the user undid your changes for "Use digits". Read these again before you edit them: a.md, new.md, old.md.]',
  );
  // An oops cancels the restore that the agent has not heard of, and a second oops brings it back.
  const undone = await note();
  expect(await after({ kind: 'oops' })).toBeNull();
  expect(await after({ kind: 'oops' })).toBe(undone);
  expect(await after(putBack)).toBeNull();
  expect(await after(hunk)).toMatch(/undid some of your changes for "Use digits".*: a\.md\.]$/);
  expect(await after(undo)).toMatch(/undid your changes for "Use digits"/);
  expect(await after(putBack)).toBeNull();

  await after(hunk);
  writeFiles(session.cwd, { 'a.md': lines('1', '2') });
  await expect.poll(note).toBeNull();

  await after(undo);
  const { id } = await api.queue.add({ ...session, text: 'Go on', release: true });
  expect(await api.queue.turn({ ...session, id })).toMatchObject({ prompt: 'Go on', ownWords: null });
  expect((await session.screen()).replaceAll('\n', '')).toMatch(/Go on \[Turnwise: the user undid .* old\.md\.]/);
  expect(await note()).toBeNull();
  expect(await after(putBack)).toMatch(/put back your changes for "Use digits".*: a\.md, new\.md, old\.md\.]$/);
  expect(await after(undo)).toBeNull();
});
