import { expect, test } from 'vitest';
import { notificationBody, outlivesWindow, quitPlan, trayStatusOf } from './presence';

const workspace = (sessions, preferences = {}) => ({
  sessions: sessions.map((session) => ({
    state: 'idle',
    verdict: 'none',
    goal: null,
    queue: [],
    need: null,
    ...session,
  })),
  preferences: { notifications: true, keepAgentsRunning: false, ...preferences },
});
const BUSY = [
  { state: 'working' },
  { state: 'blocked' },
  { verdict: 'running' },
  { goal: { status: 'judging' } },
  { queue: [{}] },
  { shellInUse: true },
];
const AT_REST = [{}, { state: 'exited', queue: [{}] }, { state: 'closed' }, { goal: { status: 'paused' } }];

test('the app outlives its window while anything is at work, and always on macOS', () => {
  expect(BUSY.filter((session) => !outlivesWindow('linux', workspace([session])))).toEqual([]);
  expect([outlivesWindow('win32', workspace(AT_REST)), outlivesWindow('linux', null)]).toEqual([false, false]);
  expect(outlivesWindow('darwin', workspace([]))).toBe(true);
});

test('quitting warns only where it would interrupt an agent or a program in a shell', () => {
  const warning = (sessions) => quitPlan(workspace([...sessions, ...AT_REST]), true).warning;
  expect([BUSY.slice(0, -1), BUSY.slice(-1), BUSY.slice(-2)].map(warning)).toEqual([
    '5 agents are at work.',
    'A shell is in use.',
    'An agent is at work, and a shell is in use.',
  ]);
  expect(quitPlan(workspace(BUSY), true).stop).toBe(true);
  expect(quitPlan(workspace(AT_REST), true)).toEqual({ stop: true, warning: null });
  expect(quitPlan(workspace(BUSY, { keepAgentsRunning: true }), true)).toEqual({ stop: false, warning: null });
  expect(quitPlan(workspace(BUSY), false)).toEqual({ stop: false, warning: null });
});

test('the icon lists what needs the user, and names stay text', () => {
  const sessions = [
    { id: 'a', name: 'Q&A', need: { kind: 'finished', text: 'exited', since: 1, seen: false } },
    {
      id: 'b',
      name: '🙂'.repeat(50),
      state: 'blocked',
      need: { kind: 'blocked', text: 'has a question', since: 2, seen: true },
    },
  ];
  expect(trayStatusOf(workspace(sessions))).toEqual({
    badge: 1,
    status: 'An agent is at work',
    waiting: [
      { id: 'b', label: `${'🙂'.repeat(39)}…: has a question` },
      { id: 'a', label: 'Q&&A: exited' },
    ],
  });
  expect(trayStatusOf(null)).toEqual({ badge: 0, status: 'The engine is not running', waiting: [] });
  expect(['linux', 'darwin'].map((system) => notificationBody(system, '<b>&'))).toEqual(['&lt;b&gt;&amp;', '<b>&']);
});
