import { chmodSync, lstatSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { runCount } from '../../../e2e/support/depth';
import { Refusal } from '../../base/refusal';
import { numbered, Project } from '../testing/project';

// Each case starts hundreds of gits, which is slow on a busy machine.
vi.setConfig({ testTimeout: 300_000 });

/** So few names that files, directories, links and ignore rules keep landing on one another. */
const path = fc.array(fc.constantFrom('a', 'b', 'c'), { minLength: 1, maxLength: 3 }).map((names) => names.join('/'));
const edit = fc.record({
  kind: fc.constantFrom('write', 'write', 'write', 'large', 'delete', 'move', 'move', 'link', 'chmod', 'ignore'),
  path,
  other: path,
  rules: fc.subarray(['a', 'b/', '/c', 'a/b', '!b', '.gitignore']),
});
const step = fc.record({
  edits: fc.array(edit, { minLength: 1, maxLength: 4 }),
  restore: fc.constantFrom('none', 'undo', 'back', 'back'),
  which: fc.nat(),
  thenOops: fc.boolean(),
});

let counter = 0;

function apply(p, { kind, path: name, other, rules }) {
  const statOf = (one) => lstatSync(p.path(one), { throwIfNoEntry: false });
  const makeRoom = (one) => {
    const dir = dirname(one);
    if (dir !== '.' && !isDirectory(dir)) {
      makeRoom(dir);
      mkdirSync(p.path(dir));
    }
    rmSync(p.path(one), { recursive: true, force: true });
  };
  const isDirectory = (one) => one === '.' || (isDirectory(dirname(one)) && statOf(one)?.isDirectory());
  const exists = (one) => (isDirectory(dirname(one)) ? statOf(one) : undefined);

  if (kind === 'ignore') p.write({ [`${isDirectory(name) ? name : '.'}/.gitignore`]: rules.join('\n') });
  else if (kind === 'chmod') return exists(name)?.isFile() && chmodSync(p.path(name), rules.length % 2 ? 0o600 : 0o755);
  else if (kind === 'move' && (!exists(other) || name.startsWith(other) || other.startsWith(name))) return;
  else makeRoom(name);

  if (kind === 'write') p.write({ [name]: numbered(8, { [(++counter % 8) + 1]: `edit ${counter}` }) });
  if (kind === 'large') p.write({ [name]: String(++counter).padEnd(2000) });
  if (kind === 'link') symlinkSync(other, p.path(name));
  if (kind === 'move') renameSync(p.path(other), p.path(name));
}

async function play(p, steps, outcomes) {
  const turns = [];
  for (const { edits, restore, which, thenOops } of steps) {
    const turn = await p.turn(() => edits.forEach((one) => apply(p, one)));
    const before = p.disk();
    turns.push({ ...turn, disk: before });

    // The watcher missed nothing that a scan from nothing finds, and kept nothing that is gone.
    const fresh = p.track(p.root, { previous: [turn.post] });
    const scanned = await fresh.capture();
    await fresh.close();
    expect(p.filesIn(turn.post)).toEqual(p.filesIn(scanned));
    expect(await p.store.changes(turn.post, scanned)).toEqual([]);
    if (restore === 'none') continue;

    const target = turns[which % turns.length];
    p.lastRestore = undefined;
    const { status } = await (restore === 'back' ? p.back(target.post) : p.undo(target)).catch((error) => {
      if (error instanceof Refusal && error.message.includes('between a file and a folder')) return { status: 'clash' };
      throw error;
    });
    outcomes[status] = (outcomes[status] ?? 0) + 1;
    const after = p.disk();

    // Only what the safety snapshot holds was touched, and going back gives the bytes of that time.
    const touched = Object.keys(before).filter((name) => before[name] !== after[name]);
    expect(p.lastRestore ? p.filesIn(p.lastRestore.safety) : []).toEqual(expect.arrayContaining(touched));
    const written = restore === 'back' ? Object.keys(after).filter((name) => before[name] !== after[name]) : [];
    expect(written.map((name) => after[name])).toEqual(written.map((name) => target.disk[name]));

    const reversed = thenOops && p.lastRestore;
    if (reversed) await p.oops();
    expect(p.disk()).toEqual(reversed || status !== 'done' ? before : after);
  }
}

test.runIf(process.platform !== 'win32')(
  'whatever is done to a folder, captures see it and restores lose nothing',
  async () => {
    const outcomes = {};
    const property = fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 12 }), async (steps) => {
      const p = new Project().init({});
      p.maxFileBytes = 1000;
      counter = 0;
      try {
        await p.open();
        await play(p, steps, outcomes);
      } finally {
        await p.remove();
      }
    });
    await fc.assert(property, { seed: 20_260_314, numRuns: runCount(5, 12) });
    expect(Object.keys(outcomes)).toEqual(expect.arrayContaining(['done', 'conflict', 'refused']));
  },
);
