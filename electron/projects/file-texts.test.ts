import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { startWorld } from '../../e2e/support/world';

const bytes = (text) => Buffer.from(text, 'latin1');
const wide = (text) => Buffer.from(text, 'utf16le');

test('a diff is read by the mark, the user’s choice or the attribute, also once the worktree is gone', async () => {
  const attributes = '*.sjis working-tree-encoding=CP932\n*.odd working-tree-encoding=klingon\n';
  const { api, open } = await startWorld({ '.gitattributes': `${attributes}*.rc working-tree-encoding=UTF-16LE\n` });
  const session = await open();
  // In UTF-16, both bytes of U+0A0A look like the end of a line.
  await session.turn({
    'a.sjis': bytes('\x93\xfa\n'),
    'b.rc': wide('\u0a0a\nold\n'),
    'd.txt': wide('\ufeffone\ntwo\n'),
  });
  const { pre: from, post: to } = await session.turn({
    'a.sjis': bytes('\x96\x7b\n'),
    'b.rc': wide('\u0a0a\nnew\n'),
    'c.odd': bytes('caf\xe9\n'),
    'd.txt': wide('\ufeffone\n2\n3\n').swap16(),
  });
  const [a, b, c, d] = await api.snapshots.changes({ ...session, from, to });
  const diff = ({ path: file, before, after }) =>
    api.snapshots.diff({ ...session, path: file, before: before?.blob ?? null, after: after.blob, whole: false });
  const pick = (file, encoding) => api.snapshots.pickEncoding({ ...session, path: file, encoding });

  expect(await diff(a)).toMatchObject({ before: '日\n', after: '本\n', byteHunks: true });
  const second = { oldStart: 1, oldLines: 1, newStart: 1, newLines: 1 };
  expect(await diff(b)).toMatchObject({ after: '\u0a0a\nnew\n', hunks: [second], byteHunks: false });
  expect(await diff(c)).toMatchObject({ after: 'caf⟨\\xE9⟩\n', declared: { name: 'klingon', known: false } });
  expect(await diff(d)).toMatchObject({ encodings: ['utf-16le', 'utf-16be'], hunks: [{ ...second, newLines: 2 }] });
  expect(d).toMatchObject({ added: 2, removed: 1 });

  await expect(pick('c.odd', 'elvish')).rejects.toThrow('cannot read an encoding named "elvish"');
  await pick('c.odd', 'latin1');
  expect(await diff(c)).toMatchObject({ after: 'café\n', labelled: false });
  await pick('c.odd', null);
  expect(await diff(c)).toMatchObject({ labelled: true });

  const quote = async ({ path: file, after: { blob } }, line) =>
    (
      await api.review.addComment({
        ...session,
        path: file,
        blob,
        side: 'after',
        startLine: line,
        endLine: line,
        text: '?',
      })
    ).quote;
  expect([await quote(a, 1), await quote(b, 2), await quote(c, 1)]).toEqual(['本', 'new', 'caf⟨\\xE9⟩']);

  const request = { kind: 'undo', turn: 2, file: 'd.txt', hunk: second };
  const refusal = await api.snapshots.restore({ ...session, request }).then(({ reason }) => reason, String);
  expect(refusal).toContain('can only be undone whole');

  // Git cannot commit a file in an encoding that it does not know.
  rmSync(path.join(session.cwd, 'c.odd'));
  await api.sessions.close({ ...session, removeWorktree: true, force: true });
  expect(existsSync(session.cwd)).toBe(false);
  expect(await diff(a)).toMatchObject({ after: '本\n' });
});
