import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { git, writeFiles } from '../../../e2e/support/repository';
import { startWorld } from '../../../e2e/support/world';

const style = { bom: false, eol: '\n' };
const typed = (api, kind, key, value) => api.typedText.keep({ page: 'p', kind, key, value: JSON.stringify(value) });

async function setUp() {
  const world = await startWorld({ a: 'a\n', '.gitignore': '.env\n' });
  await world.api.settings.update({ retentionDays: 0 });
  return { ...world, session: await world.open({ name: 'shop' }) };
}

async function writeEverywhere(api, session) {
  const { sessionId, cwd } = session;
  await api.turns.start(session);
  const { version: base } = await api.files.read({ sessionId, path: 'a' });
  await api.files.save({ sessionId, path: 'a', draft: { text: 'mine\n', base, style } });
  writeFiles(cwd, { a: 'theirs\n' });
  await api.turns.end(session);
  await api.files.keepDraft({ sessionId, path: 'b', draft: { text: 'b', base: 'missing', style } });
  const place = { path: 'a', blob: git(cwd, 'hash-object', 'a'), side: 'after', startLine: 1, endLine: 1 };
  await api.review.addComment({ sessionId, ...place, text: 'Why?' });
  await session.keys('half');
  await api.queue.add({ sessionId, text: 'echo later' });
  await typed(api, 'typed', `goal ${sessionId}`, 'All green');
  await typed(api, 'landing', sessionId, { message: 'Add it', commits: {} });
  await typed(api, 'comments', 'c1', { editor: { sessionId, ...place }, text: 'Half a' });
  await typed(api, 'conflict-files', 'f1', { scope: `${sessionId} undo 1`, path: 'c', draft: {} });
}

test('what the user wrote keeps a session from expiring, and goes only on their word @slow', async () => {
  const { turnwise, api, session } = await setUp();
  await writeEverywhere(api, session);
  expect((await api.snapshots.sweep({})).kept).toEqual([]);
  await api.sessions.close({ ...session, removeWorktree: true });

  const gc = await turnwise.run(['gc']);
  expect(gc.stderr).toContain(
    'It has 2 unsaved edits (b, c), 1 overwritten save (a), 1 queued prompt, 2 unsent comments (a) and 2 unsent drafts.',
  );
  const refused = await turnwise.run(['delete', '--session', 'shop']);
  expect(refused.code).toBe(1);
  for (const line of [
    'b (unsaved edit)',
    'a (overwritten save)',
    '“echo later” (queued prompt)',
    'a: “Why?”',
    'Add it',
  ])
    expect(refused.stderr).toContain(line);
  expect((await session.now()).expired).toBe(false);

  await turnwise.json(['gc', '--force', '--session', 'shop']);
  expect(await session.now()).toMatchObject({ expired: true, overwritten: [], queue: [] });
  await api.files.keepDraft({ ...session, path: 'b', draft: { text: 'b', base: 'missing', style } });
  expect((await api.snapshots.sweep({})).kept).toEqual([]);
  expect((await api.sessions.delete(session)).status).toBe('deleted');
});

test('a deletion names unsent text together with the files that need consent', async () => {
  const { api, session } = await setUp();
  writeFiles(session.cwd, { '.env': 'KEY=1' });
  await typed(api, 'typed', `queue ${session.id}`, 'Next');
  await api.sessions.close(session);
  expect(await api.sessions.delete(session)).toMatchObject({ paths: ['.env'], unsent: [{ text: 'Next' }] });
  expect((await api.sessions.delete({ ...session, force: true })).status).toBe('deleted');
});

test('choices, empty fields, another session’s text and files that the user deleted keep nothing back', async () => {
  const { turnwise, api, session } = await setUp();
  await typed(api, 'typed', `checks after restore ${session.id}`, '1');
  await typed(api, 'review-forms', session.id, { agent: 'claude' });
  await typed(api, 'typed', `rename ${session.id}`, 'A name');
  await typed(api, 'comments', 'empty', { editor: { sessionId: session.id }, text: ' ' });
  await typed(api, 'comments', 'other', { editor: { sessionId: 'another' }, text: 'Mine' });
  writeFiles(session.cwd, { '.env': 'KEY=1' });
  const id = await api.files.delete({ ...session, path: '.env' });
  await api.sessions.close(session);
  expect(await api.snapshots.sweep({})).toMatchObject({ expired: [session.id], kept: [] });
  expect(existsSync(path.join(turnwise.data.session(session.id), `deleted-${id}`))).toBe(false);
  const { value } = await (await api.typedText.watch({ page: 'q', previous: null })).next();
  expect(value.left.map(({ key }) => key)).toEqual(['other']);
});
