import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createRepository } from '../../e2e/support/repository';
import { openDatabase } from '../db/database';
import { dataFolder } from '../data-folder';
import { Stores } from '../sessions/stores';
import { SettingsFile } from '../settings';
import { Recording } from './recording';
import { Timeline } from './timeline';

async function setUp() {
  const root = mkdtempSync(path.join(os.tmpdir(), 'turnwise-recording-'));
  const cwd = createRepository(path.join(root, 'shop'), {});
  const database = openDatabase(path.join(root, 'db'));
  database.projects.insert({ id: 'p', name: 'shop', root: cwd });
  const flags = { named: false, ownWorktree: false, folderGone: false, onlyCopy: false, pinned: false, expired: false };
  database.sessions.insert({
    id: 's',
    projectId: 'p',
    name: '',
    agent: '',
    args: [],
    addDirs: [],
    cwd,
    baseCommit: '',
    createdAt: 0,
    ...flags,
  });
  const data = dataFolder(root);
  const stores = new Stores(data, database, new SettingsFile(data.settings));
  const shared = await stores.share(database.sessions.select()[0], (folders) => folders);
  const timeline = new Timeline(database, 's', () => {});
  const kept = [];
  const owner = {
    expectsTurn: () => false,
    onTurnOpened() {},
    onTurnEnded() {},
    async interruptChecks() {},
    onFilesChanged() {},
    onChange() {},
  };
  const recording = new Recording(shared, timeline, { ...owner, keepLatest: async (id) => void kept.push(id) });
  onTestFinished(async () => {
    vi.useRealTimers();
    await recording.dispose();
    await stores.close();
    rmSync(root, { recursive: true });
  });
  await recording.takeBaseline();
  await recording.written();
  recording.dispatch({ type: 'idle' });

  const write = (name) => writeFileSync(path.join(cwd, name), name);
  const start = (trigger = 'key') => {
    recording.dispatch({ type: 'working' });
    recording.dispatch({ type: 'turn-started', prompt: '', trigger });
  };
  const end = async () => {
    recording.dispatch({ type: 'idle' });
    recording.dispatch({ type: 'turn-ended', outcome: 'done' });
    await recording.written();
    return timeline.turns().at(-1);
  };
  return { recording, shared, timeline, kept, write, start, end };
}

function gate() {
  const result = {};
  result.opened = new Promise((resolve) => (result.open = resolve));
  return result;
}

test('a write right after the key is in the turn, and one right before it is not', async () => {
  const { recording, write, start, end } = await setUp();
  write('by-hand');
  await recording.holdFor(() => write('by-agent'));
  start();
  expect(await end()).toMatchObject({ files: ['by-agent'], approximate: false });
});

test('a key is let through after 5 s of a slow capture, and its turn is approximate', async () => {
  const { recording, shared, start, end } = await setUp();
  const slow = gate();
  const capture = shared.folder.capture.bind(shared.folder);
  vi.spyOn(shared.folder, 'capture').mockImplementationOnce(() => slow.opened.then(capture));
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const submit = vi.fn();
  const held = recording.holdFor(submit);
  await vi.advanceTimersByTimeAsync(4999);
  expect(submit).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(1);
  await held;
  vi.useRealTimers();
  start();
  slow.open();
  expect(await end()).toMatchObject({ approximate: true, outcome: 'done' });
});

test('a key waits for a restore, however long that takes', async () => {
  const { recording, shared } = await setUp();
  const restoring = gate();
  void shared.lock.run(() => restoring.opened);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const submit = vi.fn();
  const held = recording.holdFor(submit);
  await vi.advanceTimersByTimeAsync(60_000);
  expect(submit).not.toHaveBeenCalled();
  vi.useRealTimers();
  restoring.open();
  await held;
  expect(submit).toHaveBeenCalledOnce();
});

test('a failed capture lets the key through, is shown, and leaves the last good snapshot as `pre`', async () => {
  const { recording, shared, write, start, end } = await setUp();
  vi.spyOn(shared.folder, 'capture').mockRejectedValueOnce(new Error('disk full'));
  await recording.holdFor(() => {});
  expect(recording.problem).toBe('A snapshot failed: disk full');
  start();
  write('by-agent');
  expect(await end()).toMatchObject({ files: ['by-agent'], approximate: true });
  expect(recording.problem).toBeNull();
});

test('an edit while idle is left out of a turn that starts with no key', async () => {
  const { kept, write, start, end } = await setUp();
  write('by-hand');
  await expect.poll(() => new Set(kept).size).toBeGreaterThan(1);
  start('agent');
  write('by-agent');
  expect(await end()).toMatchObject({ files: ['by-agent'], approximate: true, startedBy: 'agent' });
});

test('a running turn shows its changes so far', async () => {
  const { timeline, write, start } = await setUp();
  start();
  write('first');
  await expect.poll(() => timeline.turn(1)).toMatchObject({ outcome: 'running', files: ['first'], added: 1 });
});
