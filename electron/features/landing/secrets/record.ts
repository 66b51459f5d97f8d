// Notes what a project's ignored files hold while they are there, since a move takes a file away before it lands.
import { onDisk, statOf, toText, type BytePath } from '../../../base/byte-paths';
import { keysIn } from '../../../base/keys';
import { readPart } from '../../../base/read-part';
import { nextSlice, sliceIsOver } from '../../../base/scheduling';
import type { Session } from '../../../sessions';
import { isForSecrets, isKind, isLockfile, isNamedAsSettings, type IgnoredFile } from '../../../snapshots';
import { fingerprint, headOf, isBinary, isMixed, linesIn, READ_BYTES, startOf, valuesIn } from './fingerprints';
import { ignoredContentsOf, saveContents, type IgnoredContent } from './rows';

/** Settings are read whole, however many there are. A larger file, or one with another name, is taken for data. */
const SETTINGS_BYTES = 1 << 20;
const MOST_DATA_FILES = 1000;
const MOST_DATA_VALUES = 100;
const SAMPLED_LINES = 8;
const MOST_VISIBLE_FILES = 500;
const VISIBLE_BYTES = 256 * 1024;
/** People and tools make a file there in order to move it into place. Only its keys and passwords count. */
const DRAFT = /(^|\/)(\.?te?mp|test-results)\/|\.(part|tmp|new|bak|orig|received\.\w+)$/;

/** The stat data of the files that each watched session has read, and whether it has all of their keys. */
const stamps = new WeakMap<Session, Map<string, { stamp: string; isWhole: boolean }>>();

async function readStart(file: string | Buffer, length: number): Promise<string> {
  if (sliceIsOver()) await nextSlice();
  return readPart(file, 0, length) ?? '';
}

/** Since when each fingerprint has been in one of these files, as a build's source is before its output. */
async function visibleSince(root: string, paths: BytePath[]): Promise<Map<string, number>> {
  const since = new Map<string, number>();
  for (const path of paths.slice(0, MOST_VISIBLE_FILES)) {
    const stats = statOf(onDisk(root, path));
    if (!stats?.isFile()) continue;
    const text = await readStart(onDisk(root, path), Math.min(stats.size, VISIBLE_BYTES));
    for (const print of [headOf(text) ?? '', ...[...valuesIn(text), ...linesIn(text)].map(fingerprint)])
      since.set(print, Math.min(since.get(print) ?? Infinity, stats.ctimeMs));
  }
  return since;
}

export const isSettings = ({ path, stats }: IgnoredFile) => stats.size <= SETTINGS_BYTES && isNamedAsSettings(path);
/** It may well be a compiler's, which repeats its source. Only keys that no source has count. */
export const isScript = (file: IgnoredFile) => isKind(file.path, 'bundled') && !isSettings(file);

export const placeOf = ({ root, path }: IgnoredFile) => `${root}/${path}`;
export const stampOf = ({ stats }: IgnoredFile) => `${stats.size} ${stats.ctimeMs}`;

/** Whether the record has every key of this version of a file. */
export function isRecordedWhole(session: Session, file: IgnoredFile): boolean {
  const read = stamps.get(session)?.get(placeOf(file));
  return isSettings(file) || (read?.stamp === stampOf(file) && read.isWhole);
}

const spread = (lines: string[]) => lines.filter((_, at) => at % Math.ceil(lines.length / SAMPLED_LINES) === 0);

/** `changed` gives the files that the session has written, and git sees. */
async function record(session: Session, files: IgnoredFile[], changed: () => Promise<BytePath[]>) {
  const read = stamps.get(session) ?? new Map<string, { stamp: string; isWhole: boolean }>();
  stamps.set(session, read);
  const others = files
    .filter((file) => !isSettings(file) && !isLockfile(file.path))
    .sort((a, b) => Number(isScript(a)) - Number(isScript(b)));
  const unread = [...files.filter(isSettings), ...others.slice(0, MOST_DATA_FILES)].filter(
    (file) => read.get(placeOf(file))?.stamp !== stampOf(file),
  );
  if (unread.length === 0) return;

  const { projectId, cwd } = session.row;
  const rows = ignoredContentsOf(session);
  const known = new Map(rows.map((row) => [`${row.head} ${row.path}`, row]));
  const knownValues = new Set(rows.flatMap(({ secrets }) => secrets));
  const found: IgnoredContent[] = [];
  const sampled = new Set<IgnoredFile>();
  let visible: Map<string, number> | undefined;
  for (const file of unread) {
    const { root, path: bytes, stats } = file;
    const start = await readStart(
      onDisk(root, bytes),
      isSettings(file) ? stats.size : Math.min(stats.size, READ_BYTES),
    );
    const text = isSettings(file) ? start : startOf(start);
    const [path, head, { size }, seenAt] = [toText(bytes), headOf(start), stats, Date.now()];
    const all = valuesIn(text);
    if (!isSettings(file) && (size > READ_BYTES / 2 || isBinary(text) || all.length > MOST_DATA_VALUES))
      sampled.add(file);
    const same = known.get(`${head} ${path}`);
    if (!head) continue;
    const inCheckout = root === session.root || !!same?.inCheckout;
    // A head stands for all that is read, except in long settings.
    if (same && (!isSettings(file) || size <= READ_BYTES / 2)) {
      found.push({ ...same, size, seenAt, inCheckout });
      continue;
    }
    const values = all
      .filter((value) => !isScript(file) || isMixed(value))
      .slice(0, isSettings(file) ? Infinity : MOST_DATA_VALUES);
    if (isScript(file) && values.length === 0) continue;
    const since = (visible ??= await visibleSince(cwd, await changed()));
    const isPrivate = (print: string) =>
      knownValues.has(print) || !since.has(print) || (!isScript(file) && since.get(print)! > stats.mtimeMs);
    // To put a key into `.env` says that it is a secret, wherever it was first.
    const keys = new Set(isForSecrets(bytes) ? keysIn(text).map(fingerprint) : []);
    const secrets = values.map(fingerprint).filter((print) => keys.has(print) || isPrivate(print));
    const onlyKeys = DRAFT.test(path) || isScript(file);
    const lines = onlyKeys
      ? []
      : spread(linesIn(startOf(text)))
          .map(fingerprint)
          .filter(isPrivate);
    found.push({
      projectId,
      path,
      head,
      size,
      isPrivate: !onlyKeys && isPrivate(head),
      secrets,
      lines,
      seenAt,
      inCheckout,
    });
  }
  saveContents(session, found, rows);
  for (const file of unread) read.set(placeOf(file), { stamp: stampOf(file), isWhole: !sampled.has(file) });
}

const looking = new WeakSet<Session>();

/** Records the main checkout's ignored files in the background, before a turn can move one away. */
export function lookAtCheckout(session: Session): void {
  const checkout = session.watching?.shared.mainCheckout;
  if (!checkout || looking.has(session)) return;
  looking.add(session);
  session.jobs
    .run(async () => recordIgnoredOfCheckout(session, await checkout.ignored))
    // A landing looks again, and reports what is wrong with the checkout.
    .catch(() => {})
    .finally(() => looking.delete(session));
}

/** Hears of each new snapshot of the session's folder, and null once it is no longer watched. */
export async function recordIgnored(session: Session, snapshot: string | null, whole = false): Promise<void> {
  const { watching, row } = session;
  if (!snapshot || !watching) return void stamps.delete(session);
  const { folder, store } = watching.shared;
  if (!stamps.has(session) && row.ownWorktree) {
    stamps.set(session, new Map());
    lookAtCheckout(session);
  }
  await record(session, await folder.ignoredFiles(whole), async () => [
    ...(await store.edits(row.first ?? snapshot, snapshot)).edits.keys(),
  ]);
}

/** An agent can read the main checkout's files too. */
export async function recordIgnoredOfCheckout(session: Session, files: IgnoredFile[]): Promise<void> {
  await record(session, files, async () => []);
  if (!session.watching) stamps.delete(session);
}
