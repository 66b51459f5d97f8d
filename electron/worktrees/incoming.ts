// What a session has merged from others. Only git can tell that from its own work, and a fresh clone cannot.
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { FileVersion } from '../../shared/snapshots';
import { toBytes, toText, type BytePath } from '../base/byte-paths';
import { inTemporaryFolder } from '../base/temporary-folder';
import { asAbsent, parseEdits, type Edit, type UserGit } from '../git';
import {
  findIncoming,
  MODE,
  type HistoryCache,
  type NewFile,
  type Position,
  type Span,
  type Store,
} from '../snapshots';
import type { LinkChanges } from './gitlinks';
import type { WorktreeOwner } from './owner';

const NOTE = 'incoming.json';

/** From the snapshot `pre` to `merged` is only what came in. The gitlinks that did are in `links`. */
export interface Incoming {
  pre: string;
  merged: string;
  links?: [BytePath, string | null][];
  /** It is of a turn that had not ended, and may yet abort its merge. */
  running?: true;
}

export const incomingOf = async ({ files }: WorktreeOwner) => (await files.readJson<Incoming[]>(NOTE)) ?? [];

/** Keeps what a span pulled, merged or rebased onto. A span that has grown since replaces what was kept of it. */
export async function noteIncoming(
  session: WorktreeOwner,
  span: Span,
  cache: HistoryCache,
  running = false,
): Promise<void> {
  const { pre, post } = span;
  const store = await session.store();
  const [from, to] = [await store.position(pre), await store.position(post)];
  const known = new Map((await incomingOf(session)).map((one) => [one.pre, one]));
  const earlier = known.get(pre);
  if (!from.head || (from.head === to.head && from.merging === to.merging && !earlier?.running)) return;
  // Without the commits at its ends, as in a fresh clone, git can no longer tell what came in.
  const git = await session.git();
  if (!(await git.resolve(from.head)) || (to.head && !(await git.resolve(to.head)))) return;
  const merged = await store.ownStart(session.row.cwd, { spans: [], cache }, span);
  if (!earlier?.running && (merged === pre || earlier?.merged === merged)) return;
  if (merged === pre) known.delete(pre);
  else {
    const links = [...(await linksBetween(git, from, to, span.startedAt))];
    const incoming: Incoming = { pre, merged, links, ...(running && { running }) };
    await keepSnapshots(session, incoming);
    known.set(pre, incoming);
  }
  await session.files.write(NOTE, JSON.stringify([...known.values()]));
}

/** Gives a fork what came in before its cut, which git may no longer be able to tell. */
export async function inheritIncoming(fork: WorktreeOwner, incoming: Incoming[]): Promise<void> {
  for (const one of incoming) await keepSnapshots(fork, one);
  if (incoming.length > 0) await fork.files.write(NOTE, JSON.stringify(incoming));
}

async function keepSnapshots(session: WorktreeOwner, { pre, merged }: Incoming) {
  const store = await session.store();
  for (const snapshot of [pre, merged]) await store.keep(session.row.id, `incoming/${snapshot}`, snapshot);
}

/** The gitlinks that came in between two positions. No snapshot shows them, since a checkout need not follow. */
async function linksBetween(git: UserGit, from: Position, to: Position, startedAt?: number) {
  // A branch that has been renamed keeps its log under the new name.
  const isRenamed = to.branch && !(await git.tipOf(toText(to.branch)));
  const name = isRenamed && (await git.currentBranch().catch(asAbsent));
  const { tips } = await findIncoming(git, from, to, name ? toBytes(`refs/heads/${name}`) : to.branch, startedAt);
  const known = [from.head, from.merging].filter((id) => id !== null);
  const links: LinkChanges = new Map();
  for (const { id, own } of tips) {
    const [base] = await git.lines(['merge-base', id, ...known, ...own], { expect: [0, 1, 128] });
    const before = base ?? (await git.emptyTree());
    const diff = ['diff-tree', '-r', '-z', '--no-renames', '--ignore-submodules=none', before, id];
    for (const edit of parseEdits(await git.fields(diff))) {
      if (edit.after?.mode === MODE.submodule) links.set(edit.path, edit.after.blob);
      else if (edit.before?.mode === MODE.submodule) links.set(edit.path, null);
    }
    known.push(id);
  }
  return links;
}

/** The gitlinks that have come in, each as it last did. */
export const incomingLinks = (incoming: Incoming[]): LinkChanges =>
  new Map(incoming.flatMap(({ links = [] }) => links));

/** The snapshot `first` with all that has come in since, and none of the session's own work. */
export async function withIncoming(store: Store, git: UserGit, first: string, incoming: Incoming[]): Promise<string> {
  let snapshot = first;
  for (const { pre, merged } of incoming) {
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
