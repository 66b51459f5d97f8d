import { renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../../../e2e/support/repository';
import { startWorld } from '../../../e2e/support/world';

/** The agent has no signals, so a prompt stays queued until it is released. Its first turn rewrites `a.md`. */
async function setUp() {
  const world = await startWorld({ 'a.md': 'old\n' });
  const { turnwise, api } = world;
  const script = `read -r line; printf 'one\\r\\n\`\`\`\\r\\nthré\\r\\n' > a.md; cat > ${path.join(turnwise.home, 'heard')}`;
  writeFileSync(turnwise.data.settings, JSON.stringify({ agents: { mine: { command: 'sh', args: ['-c', script] } } }));
  const session = await world.open({ agent: 'mine' });
  await session.keys('Rewrite it\r');
  await api.sessions.wait(session);
  const [{ pre, post }] = await session.turns();
  const [change] = await api.snapshots.changes({ ...session, from: pre, to: post });
  const comment = (side, startLine, endLine, text) =>
    api.review.addComment({ ...session, path: 'a.md', blob: change[side].blob, side, startLine, endLine, text });
  const state = async (client = api) => (await (await client.review.watch(session)).next()).value;
  /** Makes a change to `count` files, and returns it as the snapshots have it. */
  const seen = async (change, count = 1) => {
    const { latest: from } = await session.now();
    change();
    const changes = async () => api.snapshots.changes({ ...session, from, to: (await session.now()).latest });
    await expect.poll(changes).toHaveLength(count);
    return changes();
  };
  return { ...world, session, comment, state, seen };
}

test('comments go as one prompt, and stay stored until the agent has them @slow', async () => {
  const { turnwise, api, session, comment, state } = await setUp();
  await comment('after', 2, 3, 'Close the fence');
  const { id } = await comment('before', 1, 1, 'typo');
  await api.review.editComment({ ...session, id, text: 'Why drop this?' });
  await expect(comment('after', 3, 4, 'x')).rejects.toThrow('a.md has no lines 3-4.');
  await api.review.setViewed({ ...session, key: 'k', viewed: true });

  const prompt = await api.review.sendComments(session);
  expect(prompt.text).toBe(
    'Address these 2 review comments.\n\n' +
      'a.md:1 (as it was before the change)\n```\nold\n```\nWhy drop this?\n\n' +
      'a.md:2-3\n````\n```\nthré\n````\nClose the fence',
  );
  await expect(api.review.sendComments(session)).rejects.toThrow(/no comments/);
  await api.queue.discard({ ...session, id: prompt.id });
  await api.review.sendComments(session);
  await turnwise.run(['stop']);

  await turnwise.serve();
  const { api: again } = await turnwise.connect();
  expect(await state(again)).toMatchObject({ comments: [{ queued: false }, { queued: false }], viewed: ['k'] });
  await again.sessions.resume(session);
  await again.queue.release({ ...session, id: (await again.review.sendComments(session)).id });
  await expect.poll(async () => (await state(again)).comments).toEqual([]);
});

test('asking the agent to undo a turn gives it the patch and the conflict @slow', async () => {
  const { api, session } = await setUp();
  writeFiles(session.cwd, { 'a.md': 'mine\n' });
  await expect.poll(async () => (await api.review.forecast({ ...session, turn: 1 })).status).toBe('conflict');
  const { id, text } = await api.review.askToUndo({ ...session, turn: 1 });
  expect(text).toMatch(
    /^Undo the changes that you made for "Rewrite it".*\n\nLater work changed the same lines of a\.md/,
  );
  expect(text).toContain('\n-old\n+one\n');
  await api.queue.release({ ...session, id });
  await expect.poll(async () => (await session.turns())[1]?.ownWords).toBe('');
});

test("a comment goes with the path and lines of the moment that it is delivered, and only its text counts as the user's @slow", async () => {
  const { api, session, comment, seen } = await setUp();
  await comment('after', 3, 3, 'Spell it out');
  await seen(() => renameSync(path.join(session.cwd, 'a.md'), path.join(session.cwd, 'b.md')));
  const { id, text } = await api.review.sendComments(session);
  expect(text).toContain('\n\nb.md:3\n');

  await seen(() => writeFiles(session.cwd, { 'b.md': 'new\r\none\r\n```\r\nthré\r\n' }));
  await api.queue.release({ ...session, id });
  expect(await api.queue.turn({ ...session, id })).toMatchObject({
    prompt: 'Address this review comment.\n\nb.md:4\n```\nthré\n```\nSpell it out',
    ownWords: 'Spell it out',
  });
});

test('a comment follows a file that was moved and edited behind a stub, and stays with one that was copied @slow', async () => {
  const lines = (name) => Array.from({ length: 8 }, (_, n) => `${name} ${n + 1}\n`).join('');
  const { api, session, seen } = await setUp();
  const written = await seen(() => writeFiles(session.cwd, { 'moved.ts': lines('m'), 'copied.ts': lines('c') }), 2);
  for (const { path, after } of written)
    await api.review.addComment({
      ...session,
      path,
      blob: after.blob,
      side: 'after',
      startLine: 3,
      endLine: 3,
      text: 'Why?',
    });
  const moves = {
    'moved.ts': "export * from './new';\n",
    'new.ts': `import 'x';\n${lines('m')}`,
    'copied.ts': `top\n\n${lines('c')}`,
    'copy.ts': lines('c'),
  };
  await seen(() => writeFiles(session.cwd, moves), 4);
  const { text } = await api.review.sendComments(session);
  expect(text.match(/^\S+:\d+$/gm)).toEqual(['copied.ts:5', 'new.ts:4']);
});
