import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  symlinkSync,
  truncateSync,
  linkSync,
  mkdirSync,
  mkdtempSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import os from 'node:os';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createRepository } from '../../e2e/support/repository';
import { outOfView } from '../../shared/turns';
import { dataFolder } from '../base/data-folder';
import { dividingTime } from '../base/file-times';
import { openDatabase } from '../db/database';
import { SettingsFile } from '../settings/settings';
import { HistoryCache } from '../snapshots';
import { Recording } from './recording';
import { Stores } from './stores';
import { Timeline } from './timeline';

const outliveClockTick = () => setTimeout(60);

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
  const data = dataFolder(path.join(root, 'data'));
  const stores = new Stores(data, database, new SettingsFile(data.settings));
  const shared = await stores.share(database.sessions.select()[0], (folders) => folders);
  const timeline = new Timeline(database, 's', () => {});
  const kept = [];
  const owner = {
    expectsTurn: () => false,
    onTurnOpened() {},
    onTurnEnded() {},
    async willWrite() {},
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

  const at = (name) => path.join(cwd, name);
  const write = (name, content = name) => {
    mkdirSync(path.dirname(at(name)), { recursive: true });
    writeFileSync(at(name), content);
  };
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
  const begin = async () => {
    await recording.holdFor(() => {});
    start();
    await recording.written();
  };
  const turn = async (work) => {
    await begin();
    await work();
    return end();
  };
  /** No watcher of the folder hears of a write through a link outside it. */
  const writeUnheard = async (name, content) => {
    linkSync(at(name), at('../link'));
    writeFileSync(at('../link'), content);
    rmSync(at('../link'));
    await outliveClockTick();
  };
  return { recording, shared, timeline, database, kept, at, write, writeUnheard, start, begin, end, turn };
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
  void shared.locked(() => restoring.opened);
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

test('a write that the watcher missed goes to its own turn, or to none if it came between turns', async () => {
  const { shared, kept, write, writeUnheard, turn } = await setUp();
  await turn(() => [write('sub/file'), write('sub/other')]);
  const missed = await turn(() => writeUnheard('sub/file', 'unheard'));
  expect(missed).toMatchObject({ files: ['sub/file'], approximate: false });
  expect(kept.at(-1)).toBe(missed.post);
  await writeUnheard('sub/other', 'between turns');
  const next = await turn(() => write('sub/note'));
  expect(next.files).toEqual(['sub/note']);
  expect(await shared.store.changes(missed.post, next.pre)).toMatchObject([{ path: 'sub/other' }]);
});

test('a key does not wait for the scan, and the next turn keeps its own changes and no others', async () => {
  const { recording, shared, timeline, at, write, writeUnheard, begin, start, end, turn } = await setUp();
  await turn(() => [write('sub/file'), write('old/file')]);
  await begin();
  await writeUnheard('sub/file', 'unheard');
  const slow = gate();
  const rescan = shared.folder.rescan.bind(shared.folder);
  vi.spyOn(shared.folder, 'rescan').mockImplementationOnce(() => slow.opened.then(rescan));
  void end();
  await recording.holdFor(() => {});
  start();
  write('sub/note');
  renameSync(at('old'), at('new'));
  slow.open();
  expect((await end()).files).toEqual(['new/file', 'sub/note']);
  expect(timeline.turn(2)).toMatchObject({ files: ['sub/file'], post: timeline.turn(3).pre });
});

test('a turn names the ignored files that it deleted, but not what a tool makes again', async () => {
  const { at, write, turn } = await setUp();
  write('.gitignore', '.env\ndata/\ndist/\nnode_modules/\nmodels/\n');
  const files = ['.env', 'models/a', 'data/db', 'data/keep', 'data/old/1', 'dist/app-B3x9kQ2a.js', 'node_modules/x/y'];
  for (const name of [...files, 'node_modules/.yarn-integrity']) write(name);
  const { notCovered } = await turn(() => {
    for (const name of ['.env', 'models', 'data/db', 'data/old', 'dist', 'node_modules'])
      rmSync(at(name), { recursive: true });
    write('dist/app-7fHq01Zp.js');
  });
  expect(notCovered).toEqual([
    ...['.env', 'models/', 'data/db', 'data/old/'].map((name) => ({ path: name, reason: 'deleted' })),
    { path: 'dist/app-B3x9kQ2a.js', reason: 'build-output' },
  ]);
  expect((await turn(() => write('data/new'))).notCovered).toEqual([]);
});

test('a turn names the installed files that it patched, and not what an install or a cache wrote', async () => {
  const { write, turn } = await setUp();
  const site = 'api/.venv/lib/python3.12/site-packages';
  const install = (name) => {
    for (const file of [`node_modules/${name}/index.js`, `${site}/${name}/__init__.py`]) write(file);
    write('node_modules/.yarn-integrity', name);
    write(`${site}/${name}-1.0.dist-info/RECORD`, `${name}/__init__.py,,\n${name}-1.0.dist-info/RECORD,,\n`);
  };
  write('.gitignore', 'node_modules/\n.venv/\n');
  write('api/.venv/pyvenv.cfg', 'home = /usr/bin');
  install('old');
  await dividingTime();
  const byTools = await turn(() => {
    install('new');
    for (const file of ['node_modules/.cache/some-loader/1', `${site}/old/__pycache__/__init__.pyc`]) write(file);
  });
  expect(byTools.notCovered).toEqual([]);
  await dividingTime();
  const patched = [`${site}/old/__init__.py`, 'node_modules/new/index.js'];
  const byHand = await turn(async () => {
    await dividingTime();
    for (const file of patched) write(file, 'patched');
  });
  expect(byHand.notCovered).toEqual(patched.map((path) => ({ path, reason: 'changed' })));
  expect((await turn(() => write('a'))).notCovered).toEqual([]);
});

test('a deleted file that was too large is not called ignored, and a change to the folder itself is named', async () => {
  const { at, write, turn } = await setUp();
  write('large');
  truncateSync(at('large'), 60 * 1024 * 1024);
  const deleting = await turn(() => rmSync(at('large')));
  expect(outOfView(deleting)).toEqual(['deleted unrecorded files']);
  expect((await turn(() => chmodSync(at(''), 0o777))).notCovered).toEqual([
    { path: './', reason: 'folder-permissions' },
  ]);
  expect((await turn(() => write('a'))).notCovered).toEqual([]);
});

test('a turn names what it destroyed through ignored links', async () => {
  const { at, write, turn } = await setUp();
  write('.gitignore', '.env\ndata\n');
  for (const name of ['../main/.env', '../main/data/rows']) write(name, 'real');
  for (const name of ['.env', 'data']) symlinkSync(at(`../main/${name}`), at(name));
  const { notCovered } = await turn(() => [rmSync(at('data/rows')), write('.env', 'changeme')]);
  expect(notCovered).toEqual([
    { path: 'data/rows', reason: 'deleted' },
    { path: '.env', reason: 'changed' },
  ]);
});

test('a deleted ignored file is named although the turn wrote another, and began with it', async () => {
  const { at, write, recording, start, end } = await setUp();
  write('.gitignore', 'data/\n');
  write('data/CustomerList.csv');
  await recording.takeBaseline();
  start();
  rmSync(at('data/CustomerList.csv'));
  write('data/OrderHistory.csv');
  expect((await end()).notCovered).toEqual([{ path: 'data/CustomerList.csv', reason: 'deleted' }]);
});

test('a turn names the ignored files that it wrote over, but no grown log or swap file', async () => {
  const { at, write, recording, start, end } = await setUp();
  write('.gitignore', '.env\ndata/\ndist/\n*.log\n*.swp\n');
  const rewritten = ['.env', 'data/db', 'dist/app.js', 'server.log'];
  const transient = ['.view.js.swp', 'data/db-wal'];
  for (const name of [...rewritten, ...transient, 'data/untouched']) write(name, 'real');
  await recording.takeBaseline();
  start();
  for (const name of rewritten) write(name, 'real, and more');
  for (const name of transient) rmSync(at(name));
  expect((await end()).notCovered).toEqual([
    ...['.env', 'data/db'].map((name) => ({ path: name, reason: 'changed' })),
    { path: 'dist/app.js', reason: 'build-output' },
  ]);
});

test('a turn that empties or writes into a file that is too large is told from one that leaves it alone', async () => {
  const { at, write, recording, start, end } = await setUp();
  for (const name of ['alone', 'emptied', 'dist/written.js']) {
    write(name);
    truncateSync(at(name), 60 * 1024 * 1024);
  }
  await outliveClockTick();
  await recording.takeBaseline();
  start();
  truncateSync(at('emptied'), 0);
  writeFileSync(at('dist/written.js'), 'new', { flag: 'r+' });
  const turn = await end();
  expect(outOfView(turn)).toEqual(['changed unrecorded files']);
  expect(Object.fromEntries(turn.notCovered.map((one) => [one.path, one.reason]))).toEqual({
    alone: 'too-large',
    emptied: 'changed',
    'dist/written.js': 'changed',
  });
});

test('a turn names a worktree that it made, and so do the later ones that work there', async () => {
  const { at, write, turn } = await setUp();
  const add = (folder) => execFileSync('git', ['worktree', 'add', '-q', '--detach', folder], { cwd: at('.') });
  add('../data/worktrees/earlier');
  write('.gitignore', 'hidden/\n');
  await outliveClockTick();
  const pathsOf = async (work) => (await turn(work)).notCovered.map((entry) => entry.reason + entry.path).sort();
  const [other, hidden] = ['../data/worktrees/other', 'hidden/tree'].map((name) => `other-worktree${at(name)}`);
  expect(await pathsOf(() => ['../data/worktrees/other', 'hidden/tree', 'in-view'].forEach(add))).toEqual([
    other,
    hidden,
  ]);
  await outliveClockTick();
  expect(await pathsOf(() => write('own'))).toEqual([]);
  expect(await pathsOf(() => write('../data/worktrees/other/file'))).toEqual([other]);
});

test('a turn that no key announced knows a file that was made outside since the last capture and then moved in', async () => {
  const { at, write, recording, shared, start, end } = await setUp();
  await recording.refreshBaseline();
  write('../outside');
  await outliveClockTick();
  start('agent');
  await shared.folder.peek();
  renameSync(at('../outside'), at('inside'));
  const { pre, post, approximate } = await end();
  const outcome = await shared.folder.restore(
    { kind: 'reverse', pre, post },
    { id: 'restore', dryRun: true, history: { spans: [], cache: new HistoryCache() } },
  );
  expect([approximate, outcome.reason]).toEqual([true, expect.stringContaining('the only copy')]);
});

test('a turn names the work of a worktree that it made and removed again', async () => {
  const { at, turn, database } = await setUp();
  const sh = (script) =>
    execFileSync('sh', ['-ec', `git() { command git -c user.name=t -c user.email=t@example.com "$@"; }; ${script}`], {
      cwd: at('.'),
      stdio: 'pipe',
    });
  const pathsOf = async (script) => {
    await outliveClockTick();
    return (await turn(() => sh(script))).notCovered.map(({ path: name, reason }) => `${reason} ${name}`);
  };
  const visit = (how, work) =>
    `git worktree add ${how} ../brief; (cd ../brief; ${work}); git worktree remove ../brief;`;
  const commit = (message) => `git commit --allow-empty -m ${message};`;
  database.sessions.update({ id: 's' }, { branch: 'session' });
  expect(
    await pathsOf(
      visit('-b feature', commit('feature')) +
        visit('--detach', `${commit('detached')} git branch named`) +
        visit('-b session', commit('session')) +
        visit('-b looked', 'true') +
        `git switch -c own; ${commit('own')} git switch -; git pack-refs --all`,
    ),
  ).toEqual(['other-worktree refs/heads/feature', 'other-worktree refs/heads/named']);
  expect(await pathsOf('git worktree add --detach ../deleted; rm -r ../deleted')).toEqual([
    `other-worktree ${at('../deleted')}`,
  ]);
  expect(await pathsOf('true')).toEqual([]);
});

test.each([
  ['the database', ({ database }) => [[database.turns, 'put']]],
  ['the refs', ({ shared }) => [[shared.store, 'keep']]],
  ['the captures', ({ shared }) => ['capture', 'peek', 'rescan'].map((name) => [shared.folder, name])],
])('a turn ends although %s cannot be written, and is saved once that works', async (_, broken) => {
  const session = await setUp();
  const { recording, database, write, turn } = session;
  const spies = broken(session).map(([object, method]) =>
    method === 'put'
      ? vi.spyOn(object, method).mockImplementation(() => {
          throw new Error('disk full');
        })
      : vi.spyOn(object, method).mockRejectedValue(new Error('disk full')),
  );
  const ended = await turn(() => {
    write('one');
    return outliveClockTick();
  });
  expect([ended.outcome, recording.atWork, recording.problem]).toEqual([
    'done',
    false,
    expect.stringContaining('disk full'),
  ]);
  expect(ended.approximate || ended.files.length === 1).toBe(true);
  write('by-hand');
  for (const spy of spies) spy.mockRestore();
  await turn(() => write('two'));
  expect(database.turns.select()).toMatchObject([
    { outcome: 'done', files: ['one'] },
    { outcome: 'done', files: ['two'], approximate: false },
  ]);
  expect(recording.problem).toBeNull();
});

test('a prompt in a turn that is open for its command divides the two at its key, and another key does not', async () => {
  const { recording, timeline, write, begin, start, end } = await setUp();
  await begin();
  write('a');
  await recording.holdFor(() => {}, true);
  write('b');
  recording.dispatch({ type: 'turn-ended', outcome: 'interrupted' });
  start('queue');
  await recording.holdFor(() => {}, true);
  write('c');
  await end();
  expect(timeline.turns()).toMatchObject([{ files: ['a'], approximate: true }, { files: ['b', 'c'] }]);
});

test('beside a command that ran, a turn is approximate only if a change of it needs no bytes written @posix', async () => {
  const { recording, at, write, turn } = await setUp();
  write('../outside');
  await outliveClockTick();
  await turn(() => ['a', 'b', 'c', 'd'].map((name) => write(name, `${name}1\n${name}2\n`)));
  const beside = async (work) =>
    (await turn(() => [work(), recording.dispatch({ type: 'beside-command' })])).approximate;
  for (const change of [
    () => renameSync(at('../outside'), at('moved-in')),
    () => rmSync(at('a')),
    () => renameSync(at('b'), at('renamed')),
    () => truncateSync(at('c'), 4),
    () => chmodSync(at('c'), 0o755),
    () => write('empty', ''),
    () => symlinkSync('c', at('link')),
    () => mkdirSync(at('folder')),
  ])
    expect(await beside(change), String(change)).toBe(true);
  expect(await beside(() => [write('new'), write('d', 'd2\n')])).toBe(false);
  expect(await turn(() => rmSync(at('new')))).toMatchObject({ approximate: false });
});

/** For each line of input, it writes the next byte of a file through one map, and answers. */
const MAPPER = `const libc = require(process.argv[1]).load(null), fs = require('fs');
  const map = libc.func('uintptr_t mmap(void *, size_t, int, int, int, long)')(null, 4, 3, 1, fs.openSync(process.argv[2], 'r+'), 0);
  const set = libc.func('void *memset(uintptr_t, int, size_t)');
  let at = 0n;
  process.stdin.on('data', () => console.log(!!set(BigInt(map) + at++, 120, 1)));`;

async function withMap() {
  const session = await setUp();
  await session.turn(() => session.write('mapped', '....'));
  const koffi = createRequire(import.meta.url).resolve('koffi');
  const mapper = spawn(process.execPath, ['-e', MAPPER, koffi, session.at('mapped')]);
  onTestFinished(() => void mapper.kill());
  const writeByte = async () => {
    mapper.stdin.write('\n');
    await once(mapper.stdout, 'data');
    await outliveClockTick();
  };
  return { ...session, mapper, writeByte };
}

test('each write through a map that stays open is in its own turn @posix', async () => {
  const { turn, writeByte } = await withMap();
  const turns = [await turn(writeByte), await turn(writeByte), await turn(writeByte), await turn(() => {})];
  expect(turns.map(({ files }) => files)).toEqual([['mapped'], ['mapped'], ['mapped'], []]);
  expect(turns.at(-1).approximate).toBe(false);
});

test('a write through a map that may have come before its turn makes that approximate @posix', async () => {
  const { at, turn, writeByte } = await withMap();
  await turn(writeByte);
  const { ctimeMs } = statSync(at('mapped'));
  await writeByte();
  // A page that the system has just flushed dates its next write.
  const approximate = statSync(at('mapped')).ctimeMs === ctimeMs;
  expect(await turn(() => {})).toMatchObject({ files: approximate ? ['mapped'] : [], approximate });
});

test('a second write through a map that closes within its turn is in that turn @posix', async () => {
  const { shared, mapper, turn, writeByte } = await withMap();
  const { pre, post, approximate } = await turn(async () => {
    await outliveClockTick();
    await writeByte();
    await shared.folder.rescan();
    await writeByte();
    mapper.kill();
    await once(mapper, 'exit');
  });
  const [{ after }] = await shared.store.changes(pre, post);
  expect([await shared.store.file(after.blob), approximate]).toEqual([{ kind: 'text', text: 'xx..' }, false]);
});
