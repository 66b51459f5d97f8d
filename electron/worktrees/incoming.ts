// What a session has merged from others. Only git can tell that from its own work, and a fresh clone cannot.
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { FileVersion } from '../../shared/snapshots';
import { toText } from '../base/byte-paths';
import { inTemporaryFolder } from '../base/temporary-folder';
import type { Edit, UserGit } from '../git';
import { MODE, type HistoryCache, type NewFile, type Span, type Store } from '../snapshots';
import type { WorktreeOwner } from './owner';

const NOTE = 'incoming.json';

/** From the snapshot `pre` to `merged` is only what came in. `post` ends the span in which it did. */
interface Incoming {
  pre: string;
  merged: string;
  post: string;
}

export const incomingOf = async ({ files }: WorktreeOwner) => (await files.readJson<Incoming[]>(NOTE)) ?? [];

/** Keeps what a span pulled, merged or rebased onto. A span that has grown since replaces what was kept of it. */
export async function noteIncoming(session: WorktreeOwner, span: Span, cache: HistoryCache): Promise<void> {
  const { pre, post } = span;
  const store = await session.store();
  const [from, to] = [(await store.edits(pre, pre)).position, (await store.edits(post, post)).position];
  if (!from.head || (from.head === to.head && from.merging === to.merging)) return;
  // Without the commit that the span began on, all of history seems to have come in.
  if (!(await (await session.git()).resolve(from.head))) return;
  const merged = await store.ownStart(session.row.cwd, { spans: [], cache }, span);
  const known = new Map((await incomingOf(session)).map((one) => [one.pre, one]));
  if (merged === pre || known.get(pre)?.merged === merged) return;
  const incoming = { pre, merged, post };
  for (const snapshot of new Set([pre, merged, post]))
    await store.keep(session.row.id, `incoming/${snapshot}`, snapshot);
  await session.files.write(NOTE, JSON.stringify([...known.set(pre, incoming).values()]));
}

/** The snapshot `first` with all that has come in since, and none of the session's own work. */
export async function withIncoming(session: WorktreeOwner, git: UserGit, first: string): Promise<string> {
  const store = await session.store();
  let snapshot = first;
  for (const { pre, merged } of await incomingOf(session)) {
    const { files } = await store.layout(snapshot);
    const written = new Map<string, NewFile | null>();
    for (const edit of (await store.edits(pre, merged)).edits.values())
      written.set(toText(edit.path), await carryOver(git, store, edit, files.get(edit.path)));
    if (written.size > 0) snapshot = await store.withFiles(snapshot, written);
  }
  return snapshot;
}

/** Makes an edit in a version that lacks the session's lines. Those that it cannot be parted from count as come in. */
async function carryOver(git: UserGit, store: Store, { before, after }: Edit, onto?: FileVersion) {
  if (!after) return null;
  const whole = { mode: after.mode, content: await store.bytes(after.blob) };
  if (!before || !onto || before.blob === onto.blob || after.mode === MODE.link) return whole;
  return inTemporaryFolder(async (folder) => {
    const sides = Object.entries({ onto, before, after });
    for (const [name, { blob }] of sides) await writeFile(path.join(folder, name), await store.bytes(blob));
    const args = ['merge-file', '--stdout', '--theirs', ...sides.map(([name]) => name)];
    // Git merges no binary file.
    const { code, output } = await git.at(folder).run(args, { expect: [0, 255] });
    return code === 0 ? { ...whole, content: output } : whole;
  });
}
