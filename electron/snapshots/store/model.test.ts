import { chmodSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { runCount } from '../../../e2e/support/depth';
import { Project } from '../testing/project';

// Each case starts hundreds of gits, which is slow on a busy machine.
vi.setConfig({ testTimeout: 300_000 });

/**
 * The model: a folder is a table of cells. Each text file has three, far enough apart for git to merge, and one for
 * its mode. Reversing a span puts back each cell that it changed, and conflicts where one has changed again since.
 * A file that is ignored at any of the three moments is left as it is, unless it is known to be absent. One that a
 * capture found ignored stays so without its rule, until git tracks it.
 */
const FILES = ['a.txt', 'src/b.txt', 'src/deep/c.txt', 'docs/d.txt', 'image.bin'];
const IGNORABLE = ['a.txt', 'src/deep/c.txt'];
/** A file that was there, and ignored. */
const UNKNOWN = 'unknown';
const CELLS = [0, 1, 2];

const render = (name, { cells }) =>
  cells
    .map((value, cell) =>
      `${name.endsWith('.bin') ? '\0' : ''}${name} ${cell}: ${value}\r\n`.concat(`${name} ${cell}\n`.repeat(2)),
    )
    .join('');

const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const CONFLICT = Symbol('conflict');
const pick = (pre, post, now) => (same(pre, post) || same(pre, now) ? now : same(post, now) ? pre : CONFLICT);

function reverseFile(name, pre, post, now) {
  if (!pre || !post || !now) {
    // Git does not know the permissions, so they alone make no conflict.
    const cells = pick(pre?.cells, post?.cells, now?.cells);
    return cells === CONFLICT ? CONFLICT : cells && { cells, secret: (now ?? pre).secret };
  }
  const cells = name.endsWith('.bin')
    ? pick(pre.cells, post.cells, now.cells)
    : CELLS.map((cell) => pick(pre.cells[cell], post.cells[cell], now.cells[cell]));
  if (cells === CONFLICT || cells.includes(CONFLICT)) return CONFLICT;
  return { cells, secret: pick(pre.secret, post.secret, now.secret) };
}

const file = fc.constantFrom(...FILES);
const edit = fc.oneof(
  { weight: 6, arbitrary: fc.record({ kind: fc.constant('write'), file, cell: fc.constantFrom(...CELLS) }) },
  fc.record({ kind: fc.constantFrom('delete', 'chmod'), file }),
  fc.record({ kind: fc.constantFrom('ignored', 'large') }),
  {
    weight: 2,
    arbitrary: fc.record({ kind: fc.constant('rule'), file: fc.constantFrom(...IGNORABLE), add: fc.boolean() }),
  },
);
const move = fc.oneof(
  fc.record({ kind: fc.constantFrom('turn', 'turn', 'hand'), edits: fc.array(edit, { minLength: 1, maxLength: 3 }) }),
  fc.record({ kind: fc.constantFrom('undo', 'undo', 'back', 'oops'), which: fc.nat(), thenOops: fc.boolean() }),
);

async function play(p, moves) {
  let state = {};
  /** What no snapshot covers, and no restore may touch. */
  const uncovered = {};
  const ignored = new Set();
  /** The versions that have only ever been ignored. */
  const secrets = new Set();
  const tracked = new Set();
  const unread = new Set();
  const isUnread = (name) => !!state[name] && !tracked.has(name) && (ignored.has(name) || unread.has(name));
  const view = () => Object.fromEntries(FILES.map((name) => [name, isUnread(name) ? UNKNOWN : state[name]]));
  /** The view of a capture, which remembers what it left unread. */
  function captured() {
    for (const name of FILES) {
      if (isUnread(name)) unread.add(name);
      else {
        unread.delete(name);
        secrets.delete(state[name] && render(name, state[name]));
      }
    }
    return view();
  }
  let counter = 0;
  const turns = [];
  const restores = [];

  function apply({ kind, file: name, cell, add }) {
    const old = state[name];
    if (kind === 'ignored' || kind === 'large') {
      const [path, padding] = kind === 'large' ? ['docs/large', 2000] : ['src/deep/run.log', 0];
      uncovered[path] = String(++counter).padEnd(padding);
      p.write({ [path]: uncovered[path] });
    } else if (kind === 'rule') {
      if (!ignored.delete(name)) ignored.add(name);
      if (tracked.delete(name)) p.git('rm', '-qf', '--cached', name);
      if (add && old && !ignored.has(name)) {
        p.git('add', '-f', name);
        tracked.add(name);
      }
      p.write({ '.git/info/exclude': [...ignored].join('\n') });
    } else if (kind === 'write') {
      const cells = (old?.cells ?? CELLS.map(() => ++counter)).with(cell, ++counter);
      state = { ...state, [name]: { cells, secret: old?.secret ?? false } };
      p.write({ [name]: render(name, state[name]) });
      if (isUnread(name)) secrets.add(render(name, state[name]));
    } else if (old && kind === 'delete') {
      state = { ...state, [name]: undefined };
      p.delete(name);
    } else if (old && process.platform !== 'win32') {
      state = { ...state, [name]: { ...old, secret: !old.secret } };
      chmodSync(p.path(name), old.secret ? usual : 0o600);
    }
  }

  const usual = Number.parseInt(p.disk()['.gitignore'], 8);
  function expectDisk() {
    const entry = (bits, content) => `${bits.toString(8)} ${content}`;
    const wanted = { '.gitignore': entry(usual, '*.log\n') };
    for (const [name, content] of Object.entries(uncovered)) wanted[name] = entry(usual, content);
    for (const name of FILES) {
      if (state[name]) wanted[name] = entry(state[name].secret ? 0o600 : usual, render(name, state[name]));
    }
    expect(p.disk()).toEqual(wanted);
  }

  /** Takes back the span from `before` to `after`, in a folder that is seen as `now`. */
  async function restore(target, { before, after }, now = view()) {
    captured();
    const isKnown = (name) => ![before, after, now].some((seen) => seen[name] === UNKNOWN);
    const next = { ...state };
    for (const name of FILES.filter(isKnown)) next[name] = reverseFile(name, before[name], after[name], now[name]);
    p.lastRestore = undefined;
    // The guard for only copies has its own tests.
    const outcome = await p.restore(target, { force: true });
    const files = FILES.filter((name) => next[name] === CONFLICT).sort();
    expect(outcome).toMatchObject(files.length > 0 ? { status: 'conflict', files } : { status: 'done' });
    if (files.length === 0) state = next;
    expectDisk();
    if (!p.lastRestore) return;
    const left = Object.fromEntries(FILES.map((name) => [name, now[name] === UNKNOWN ? UNKNOWN : state[name]]));
    restores.push({ pre: p.lastRestore.safety, post: p.lastRestore.result, before: now, after: left });
  }

  const back = (snapshot, before) => restore({ kind: 'match', snapshot }, { before, after: view() });

  /** It also sees the ignored files that are still as the restore wrote them. */
  function oops(span) {
    const { pre, post, before, after } = span;
    const isAsWritten = (name) =>
      state[name] && !same(before[name]?.cells, after[name]?.cells) && same(after[name]?.cells, state[name].cells);
    const now = view();
    for (const name of IGNORABLE) if (now[name] === UNKNOWN && isAsWritten(name)) now[name] = state[name];
    return restore({ kind: 'oops', pre, post }, span, now);
  }

  async function oopsTo(wanted) {
    await oops(restores.at(-1));
    expect(state).toEqual(wanted);
  }

  for (const name of FILES.slice(1)) apply({ kind: 'write', file: name, cell: 0 });
  for (const { kind, edits, which, thenOops } of moves) {
    const disk = state;
    const spans = kind === 'oops' ? restores : turns;
    if (kind === 'hand') edits.forEach(apply);
    else if (kind === 'turn') {
      const before = captured();
      turns.push({ ...(await p.turn(() => edits.forEach(apply))), before, after: captured() });
    }
    if (!edits && spans.length > 0) {
      const span = spans[which % spans.length];
      if (kind === 'back') await back(span.post, span.after);
      else if (kind === 'oops') await oops(span);
      else await restore({ kind: 'reverse', pre: span.pre, post: span.post }, span);
      if (thenOops && p.lastRestore) await oopsTo(disk);
    }
  }

  const stored = p.git(`--git-dir=${p.storeDir}`, 'cat-file', '--batch-all-objects', '--batch');
  expect([...secrets].filter((secret) => stored.includes(secret.trimEnd()))).toEqual([]);

  // Nothing was lost: every state that a restore replaced can still be had, also after a collection.
  await p.store.collectGarbage();
  for (const { pre, before } of restores.slice(0, 4)) await back(pre, before);
  return restores.length;
}

test('random turns, hand edits, ignore rules, undos, backs and oopses agree with a simple model @slow', async () => {
  let restores = 0;
  const property = fc.asyncProperty(fc.array(move, { minLength: 12, maxLength: 24 }), async (moves) => {
    const p = new Project().init({ '.gitignore': '*.log\n' });
    p.maxFileBytes = 1000;
    try {
      await p.open();
      restores += await play(p, moves);
    } finally {
      await p.remove();
    }
  });
  const numRuns = runCount(6, 25);
  await fc.assert(property, { seed: 20_260_314, numRuns });
  expect(restores / numRuns).toBeGreaterThan(3.2);
});
