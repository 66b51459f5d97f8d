// No comparison knows every copy of an ignored file, such as a converted one. So what a restore took out after any such
// file had gone is kept until the user lets it go.
import type { OnlyCopies } from '../../../shared/closing';
import type { Session } from '../../sessions';
import { bare } from '../../snapshots';

export async function findUndoneCopies(session: Session): Promise<OnlyCopies['undone']> {
  const { timeline, row } = session;
  const reversed = new Set(timeline.restores().flatMap(({ n, reversed }) => (reversed ? n : [])));
  const [files, originals] = [new Set<string>(), new Set<string>()];
  for (const { n, safety, result, missingOriginals } of timeline.restoreRows()) {
    if (missingOriginals.length === 0 || reversed.has(n)) continue;
    const store = await session.store();
    for (const { path, oldPath, before, after } of await store.changes(safety, result, Infinity)) {
      const last = row.latest ? await store.version(row.latest, oldPath ?? path) : null;
      const held = new Set(bare([...(await store.lines(after?.blob)), ...(await store.lines(last?.blob))]));
      if (bare(await store.lines(before?.blob)).every((line) => held.has(line))) continue;
      files.add(path);
      for (const original of missingOriginals) originals.add(original);
    }
  }
  return files.size > 0 ? { files: [...files], originals: [...originals] } : null;
}
