import { expect, test } from 'vitest';
import { badgeCount, needingUser, notifier } from './attention';

const session = (id, need = null) => ({
  id,
  name: id,
  agent: 'codex',
  projectId: 'p',
  need: need && { id: 'one', kind: 'finished', text: 'finished turn 1', since: 0, seen: false, ...need },
});
const workspace = (sessions, notifications = true) => ({
  sessions,
  projects: [{ id: 'p', label: 'shop' }],
  agents: [{ id: 'codex', name: 'Codex' }],
  preferences: { notifications },
});

test('the most urgent comes first, and then the oldest', () => {
  const sessions = [
    session('later', { since: 2 }),
    session('calm'),
    session('earlier', { since: 1 }),
    session('failed', { kind: 'failed', since: 3 }),
    session('blocked', { kind: 'blocked', since: 4, seen: true }),
  ];
  expect(needingUser(sessions).map(({ id }) => id)).toEqual(['blocked', 'failed', 'earlier', 'later']);
  expect([badgeCount(workspace(sessions)), badgeCount(workspace(sessions, false))]).toEqual([3, 0]);
});

test('each event is announced once, unless it is old, seen or switched off, and withdrawn when it is over', () => {
  const log = [];
  const notify = notifier(({ title, body }) => (log.push(`${title}: ${body}`), () => log.push(`withdrew ${title}`)));
  const after = (...given) => (notify(workspace(...given)), log.splice(0));
  const old = session('old', {});
  expect(after([old, session('a')])).toEqual([]);
  expect(after([old, session('a', {})])).toEqual(['a: Codex in shop: finished turn 1']);
  expect(after([old, session('a', {})])).toEqual([]);
  expect(after([session('a', { id: 'two', text: 'exited' })])).toEqual(['withdrew a', 'a: Codex in shop: exited']);
  expect(after([session('a', { id: 'two', seen: true }), session('b', { seen: true })])).toEqual(['withdrew a']);
  expect(after([session('c', {})], false)).toEqual([]);
  expect(after([session('c', {})])).toEqual([]);
});
