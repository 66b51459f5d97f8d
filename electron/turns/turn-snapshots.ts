import type { FileChange, NotCovered } from '../../shared/snapshots';
import type { Store } from '../snapshots';
import type { Timeline } from './timeline';

/** Pads a turn's or a restore's number, so that refs sort in order. */
export const refNumber = (n: number) => String(n).padStart(3, '0');

export const totalsOf = (changes: FileChange[]) => ({
  files: changes.map(({ path }) => path),
  added: changes.reduce((total, { added }) => total + added, 0),
  removed: changes.reduce((total, { removed }) => total + removed, 0),
});

export async function setPre(store: Store, timeline: Timeline, n: number, pre: string): Promise<void> {
  await store.keep(timeline.sessionId, `${refNumber(n)}/pre`, pre);
  timeline.updateTurn(n, { pre });
}

/** The extra folders that only one of the snapshots could read, as when the turn deleted one. */
async function foldersSeenOnce(store: Store, pre: string, post: string): Promise<NotCovered[]> {
  const [before, after] = await Promise.all([store.extras(pre), store.extras(post)]);
  const roots = [...before.keys(), ...after.keys()].filter((root) => before.has(root) !== after.has(root));
  return roots.map((path) => ({ path, reason: 'unreadable' }));
}

/** The snapshot is kept before the turn names it, so that no stored turn points at one that may be collected. */
export async function setPost(
  store: Store,
  timeline: Timeline,
  n: number,
  post: string,
  outOfView: NotCovered[] = [],
): Promise<void> {
  const { pre, notCovered } = timeline.turn(n);
  if (!pre) return;
  const unrecorded = notCovered.filter(({ reason }) => reason === 'not-a-repository');
  await store.keep(timeline.sessionId, `${refNumber(n)}/post`, post);
  const [changes, otherChanges, ...unseen] = await Promise.all([
    store.changes(pre, post),
    store.otherChanges(pre, post),
    store.notCovered(pre),
    store.notCovered(post),
    foldersSeenOnce(store, pre, post),
    store.unseenChanges(pre, post),
  ]);
  const entries = new Map<string, NotCovered>();
  for (const entry of [...unseen.flat(), ...unrecorded, ...outOfView]) {
    const key = entry.path + (entry.commit ?? '');
    // Any other reason says more.
    if (entry.reason !== 'build-output' || !entries.has(key)) entries.set(key, entry);
  }
  timeline.updateTurn(n, { post, ...totalsOf(changes), otherChanges, notCovered: [...entries.values()] });
}
