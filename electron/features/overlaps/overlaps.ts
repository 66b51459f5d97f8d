import { isDeepStrictEqual } from 'node:util';
import type { Overlap } from '../../../shared/overlaps';
import { Changes } from '../../base/changes';
import { Refresher } from '../../base/refresher';
import { Refusal } from '../../base/refusal';
import { Serial } from '../../base/serial';
import type { Session, Sessions } from '../../sessions';
import { relativesOf } from '../forks';
import { landingsOf } from '../landing';
import { OwnWork, type SessionEdits } from './own-work';
import { mergePair, type Merge } from './pair';

/** Overlaps are looked for only when a session has changed, and a longer rest would leave a warning stale. */
const REST_RATIO = 1;

/** A session as it was last looked at. Its work is read only once a pair needs it. */
interface SessionSample {
  session: Session;
  snapshot: string;
  /** Changes with the snapshot and with the landings. */
  stamp: string;
  work: () => Promise<SessionEdits>;
}

interface Pair {
  sessions: [string, string];
  projectId: string;
  stamp: string;
  merge: Merge | null;
  /** Why it could not be merged. */
  failure?: unknown;
}

/** Keeps track of the open sessions whose work touches the same files, and of whether it would merge. */
export class Overlaps {
  #all: Overlap[] = [];
  #looks = new Map<Session, SessionSample>();
  #pairs = new Map<string, Pair>();
  #stopped = false;
  readonly #changes = new Changes();
  readonly #updates = new Serial();
  readonly #refresher = new Refresher(
    () => true,
    () => this.#updates.run(() => this.#update(false)).then(Boolean, (error) => (console.error(error), false)),
    REST_RATIO,
  );
  #stopListening = () => {};

  constructor(
    private readonly sessions: Sessions,
    private readonly taskOf: (session: Session) => string | null,
  ) {}

  start(): void {
    this.#stopListening = this.sessions.onChange(() => this.#refresher.request());
    this.#refresher.request();
  }

  async *watch(signal?: AbortSignal): AsyncGenerator<Overlap[]> {
    for await (const _ of this.#changes.watch(signal)) yield this.#all;
  }

  /** As the folders are now, hand edits and running turns included. */
  async find(projectId?: string): Promise<Overlap[]> {
    await this.sessions.reconcile();
    const wanted = (id: string) => projectId === undefined || id === projectId;
    const present = this.#compared().filter(
      ({ row, starting }) => wanted(row.projectId) && !row.folderGone && !starting,
    );
    await Promise.all(present.map((session) => session.lookAtFolder()));
    const pairs = (await this.#updates.run(() => this.#update(true))).filter((pair) => wanted(pair.projectId));
    const failed = pairs.find(({ failure }) => failure);
    if (failed) throw failed.failure;
    return overlapsOf(pairs);
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    this.#stopListening();
    await this.#refresher.stop();
    await this.#updates.drained();
  }

  /** Sessions in one folder have the same files, and those of one task are alternatives. */
  #mayCollide(one: Session, other: Session) {
    if (one.row.projectId !== other.row.projectId || one.row.cwd === other.row.cwd) return false;
    const task = this.taskOf(one);
    return !task || task !== this.taskOf(other);
  }

  #compared(): Session[] {
    const open = this.sessions.active().filter(({ row }) => row.closedAt === null && row.first && row.latest);
    return open.filter((one) => open.some((other) => this.#mayCollide(one, other)));
  }

  async #update(fresh: boolean): Promise<Pair[]> {
    if (this.#stopped) return [];
    const looks = this.#compared().map((session) => this.#look(session, fresh));
    this.#looks = new Map(looks.map((look) => [look.session, look]));

    const pairs = new Map<string, Pair>();
    const readers = new Map<string, OwnWork>();
    for (const [index, one] of looks.entries()) {
      const relatives = relativesOf(one.session);
      for (const other of looks.slice(index + 1)) {
        if (this.#stopped || !this.#mayCollide(one.session, other.session)) continue;
        const { root, row } = one.session;
        const sessions: Pair['sessions'] = [row.id, other.session.row.id];
        const shared = relatives.find(({ sessionId }) => sessionId === other.session.row.id)?.parting.snapshot;
        const stamp = [one.stamp, other.stamp, shared].join(' ');
        let pair = this.#pairs.get(sessions.join());
        if (pair?.stamp !== stamp || (fresh && pair.failure)) {
          const own = readers.get(root) ?? new OwnWork(root);
          readers.set(root, own);
          const merged = await merge(own, [one, other], shared, pair?.merge ?? null);
          pair = { sessions, projectId: row.projectId, stamp, ...merged };
        }
        pairs.set(sessions.join(), pair);
      }
    }
    this.#pairs = pairs;

    const all = overlapsOf([...pairs.values()]);
    if (!isDeepStrictEqual(all, this.#all)) {
      this.#all = all;
      this.#changes.announce();
    }
    return [...pairs.values()];
  }

  #look(session: Session, fresh: boolean): SessionSample {
    const { row } = session;
    const last = this.#looks.get(session);
    // Half a turn says little, and changes twice a second.
    const snapshot = last && session.atWork && !fresh ? last.snapshot : row.latest!;
    const landings = landingsOf(session).filter(({ undone }) => !undone);
    const stamp = [snapshot, ...landings.map(({ head }) => head)].join();
    if (last?.stamp === stamp) return last;

    let work: SessionEdits | undefined;
    const read = async () => ({ row, landings, ...(await (await session.store()).edits(row.first!, snapshot)) });
    return { session, snapshot, stamp, work: async () => (work ??= await read()) };
  }
}

/** `shared` is the last snapshot that two relatives have in common. */
async function merge(
  own: OwnWork,
  [one, other]: [SessionSample, SessionSample],
  shared: string | undefined,
  last: Merge | null,
) {
  try {
    const store = await one.session.store();
    const inherited = shared ? await store.edits(one.session.row.first!, shared) : null;
    return { merge: await mergePair(store, own, [await one.work(), await other.work()], inherited, last) };
  } catch (failure) {
    if (!(failure instanceof Refusal)) console.error(failure);
    return { merge: last, failure };
  }
}

const overlapsOf = (pairs: Pair[]): Overlap[] =>
  pairs.flatMap(({ sessions, merge }) =>
    merge && merge.files.length + merge.merging.length > 0
      ? { sessions, files: merge.files, merging: merge.merging }
      : [],
  );
