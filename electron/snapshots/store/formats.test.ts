import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cutAt, SEEDED, textOf } from '../../../e2e/support/arbitraries';
import { ancestorsOf, toBytes, toText } from '../../base/byte-paths';
import { terminated } from '../../git/pipe';
import { encodeTree, MODE } from '../objects/trees';
import { start } from '../testing/start';
import { execFileSync } from 'node:child_process';

test('a tree is written as git writes it, whatever its names', async () => {
  const { storeDir } = await start();
  const git = (args, input) => execFileSync('git', [`--git-dir=${storeDir}`, ...args], { input });
  const name = fc.string({ unit: fc.constantFrom(...'ab.-0 \n"\xe9\xff'.split('')), minLength: 1, maxLength: 3 });
  const entry = fc.record({
    name,
    mode: fc.constantFrom(MODE.file, MODE.executable, MODE.link, MODE.tree),
    id: fc.stringMatching(/^[1-9a-f]{40}$/),
  });
  const property = fc.property(fc.uniqueArray(entry, { selector: (one) => one.name }), (entries) => {
    const records = entries.map(
      ({ name, mode, id }) => `${mode} ${mode === MODE.tree ? 'tree' : 'blob'} ${id}\t${name}\0`,
    );
    const tree = String(git(['mktree', '-z', '--missing'], Buffer.from(records.join(''), 'latin1'))).trim();
    expect(encodeTree(entries)).toEqual(git(['cat-file', 'tree', tree]));
  });
  fc.assert(property, { ...SEEDED, numRuns: 40 });
});

test('the hunks between any two texts turn the first into the second', async () => {
  const project = await start();
  const text = textOf('\n@@ -1 +1 @@\n', 'same\n', '\\ No newline at end of file\n');
  const property = fc.asyncProperty(text, text, async (old, now) => {
    fc.pre(old !== now);
    project.write({ a: old });
    const { pre, post } = await project.turn({ a: now });
    const [{ before, after }] = await project.store.changes(pre, post);
    const [lines, wanted] = [await project.store.lines(before.blob), await project.store.lines(after.blob)];
    for (const hunk of (await project.store.hunks(before.blob, after.blob)).toReversed()) {
      lines.splice(hunk.oldStart, hunk.oldLines, ...wanted.slice(hunk.newStart, hunk.newStart + hunk.newLines));
    }
    expect(toText(lines.join(''))).toBe(now);
  });
  await fc.assert(property, { ...SEEDED, numRuns: 30 });
});

test("a reply of git's is measured alike however its bytes arrive", () => {
  const fields = fc.array(fc.string({ unit: fc.constantFrom('a', '世', '\n') }), { minLength: 1 });
  const property = fc.property(fields, fc.array(fc.nat()), (all, places) => {
    const reply = Buffer.from(all.map((field) => `${field}\0`).join(''));
    const measure = terminated(all.length, '\0');
    let [arrived, length] = [Buffer.alloc(0), undefined];
    for (const piece of cutAt(Buffer.concat([reply, reply]), places)) {
      arrived = Buffer.concat([arrived, piece]);
      length ??= measure(arrived);
      expect(length).toBe(arrived.length < reply.length ? undefined : reply.length);
    }
  });
  fc.assert(property, SEEDED);
});

test('any name survives as bytes, and a path has one ancestor for each slash', () => {
  const property = fc.property(textOf(), (path) => {
    expect(toText(toBytes(path))).toBe(path);
    const names = path.split('/');
    expect(ancestorsOf(toBytes(path)).map(toText)).toEqual(
      names.slice(1).map((_, n) => names.slice(0, n + 1).join('/')),
    );
  });
  fc.assert(property, SEEDED);
});
