import fs from 'node:fs';
import { dirname } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runCount } from '../../../e2e/support/depth';
import { changesAnything } from '../../../shared/snapshots';
import { Project } from '../testing/project';

const FILES = ['a', 'b', 'x/c', 'x/d', 'y/z/e'];
const DIRECTORIES = ['x', 'y', 'y/z', 'w', 'w/v'];

const [file, dir] = [fc.constantFrom(...FILES), fc.constantFrom(...DIRECTORIES)];
const text = fc.constantFrom('one\n', 'two\n');
const edit = fc.oneof(
  { weight: 3, arbitrary: fc.record({ kind: fc.constant('link'), file, to: file }) },
  { weight: 3, arbitrary: fc.record({ kind: fc.constantFrom('write', 'replace', 'delete'), file, text }) },
  { weight: 2, arbitrary: fc.record({ kind: fc.constantFrom('mkdir', 'rmdir', 'chmod'), dir }) },
);

function apply(p, { kind, file, to, text, dir }) {
  const has = (name) => fs.existsSync(p.path(name));
  if (kind === 'link' && (file === to || !has(to))) return;
  if (['link', 'replace', 'delete'].includes(kind) && has(file)) p.delete(file);
  if (kind === 'write' || kind === 'replace') p.write({ [file]: text });
  if (kind === 'link' || kind === 'mkdir') fs.mkdirSync(p.path(dir ?? dirname(file)), { recursive: true });
  if (kind === 'link') fs.linkSync(p.path(to), p.path(file));
  if (kind === 'rmdir' && has(dir)) p.delete(dir);
  if (kind === 'chmod' && has(dir)) fs.chmodSync(p.path(dir), (fs.statSync(p.path(dir)).mode & 0o777) ^ 0o005);
}

/** Read from the disk alone: each path's mode and content, and the first name of its inode. */
function stateOf(p) {
  const all = [...FILES, ...DIRECTORIES].filter((name) => fs.existsSync(p.path(name)));
  const stats = (name) => fs.statSync(p.path(name));
  const first = (name) => all.find((other) => stats(other).ino === stats(name).ino);
  return all.map(
    (name) => `${name} ${stats(name).mode.toString(8)} ${first(name)} ${FILES.includes(name) && p.read(name)}`,
  );
}

async function play(p, turns) {
  const played = [];
  let withoutDiff = 0;
  for (const edits of turns) {
    const before = stateOf(p);
    const pre = await p.folder.capture();
    for (const one of edits) apply(p, one);
    // As at the end of a turn, a scan finds what was written through a new link.
    const turn = { pre, post: await p.folder.rescan() };
    const after = stateOf(p);
    const inDiff = await p.changed(turn);
    const listed = [...inDiff, ...(await p.store.otherChanges(turn.pre, turn.post))];
    expect(listed.length > 0).toBe(String(before) !== String(after));
    played.push({ pre, before });
    if (listed.length === 0) continue;
    if (inDiff.length === 0) withoutDiff++;
    expect(changesAnything(await p.undo(turn))).toBe(true);
    expect(stateOf(p)).toEqual(before);
    await p.oops();
    expect(stateOf(p)).toEqual(after);
  }
  for (const { pre, before } of played) {
    await p.back(pre);
    expect(stateOf(p)).toEqual(before);
  }
  return withoutDiff;
}

test.skipIf(process.platform === 'win32')(
  'random hard links and directories are listed, undone and gone back to exactly @slow',
  async () => {
    const turns = fc.array(fc.array(edit, { minLength: 1, maxLength: 3 }), { minLength: 4, maxLength: 8 });
    let withoutDiff = 0;
    const property = fc.asyncProperty(turns, async (some) => {
      const p = new Project().init({ a: 'one\n', 'x/c': 'one\n', 'y/z/e': 'two\n' });
      try {
        await p.open();
        withoutDiff += await play(p, some);
      } finally {
        await p.remove();
      }
    });
    await fc.assert(property, { seed: 20_270_102, numRuns: runCount(5, 40) });
    expect(withoutDiff).toBeGreaterThan(0);
  },
  300_000,
);
