// Of ignored data, the record has only samples. So the keys that a landing brings are also looked for in all of it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { onDisk, statOf, toText } from '../../../base/byte-paths';
import { keysIn } from '../../../base/keys';
import { readPart } from '../../../base/read-part';
import { nextSlice, sliceIsOver } from '../../../base/scheduling';
import { asAbsent, type UserGit } from '../../../git';
import type { Session } from '../../../sessions';
import type { IgnoredFile } from '../../../snapshots';
import { isBinary, passwordsIn, READ_BYTES } from './fingerprints';
import { OVERLAP, type Reader } from './matcher';
import { isLockfile, isRecordedWhole, isScript, listIgnoredIn, placeOf, stampOf } from './record';

/** To look for this many one by one is quicker than to split a text into words. */
const FEW_KEYS = 10;
/** A database has nothing between one column and the next, and a password is no word. Those are worth a longer search. */
const MOST_ONE_BY_ONE = 200;

interface Search {
  stamp: string;
  keys: Set<string>;
  found: Set<string>;
}

/** What each long file was searched for and had, so that a second preview does not read it again. */
const searches = new WeakMap<Session, Map<string, Search>>();

function searchFor(keys: Set<string>, isDatabase: boolean) {
  const areFew = keys.size <= (isDatabase ? MOST_ONE_BY_ONE : FEW_KEYS);
  const oneByOne = [...keys].filter((key) => areFew || keysIn(key)[0] !== key).slice(0, MOST_ONE_BY_ONE);
  return (part: string) => [...oneByOne.filter((key) => part.includes(key)), ...(areFew ? [] : keysIn(part, keys))];
}

/** The random tokens and passwords of a text file, or those `among` some that a text file or a database has. */
export async function keysInFile(read: Reader, among?: Set<string>): Promise<Set<string>> {
  const [found, start] = [new Set<string>(), read(0, READ_BYTES)];
  const isDatabase = !!among && start.startsWith('SQLite format 3');
  if (isBinary(start) && !isDatabase) return found;
  const keysInPart = among ? searchFor(among, isDatabase) : (part: string) => [...keysIn(part), ...passwordsIn(part)];
  for (let from = 0; ; from += READ_BYTES) {
    if (sliceIsOver()) await nextSlice();
    const part = read(from, READ_BYTES + OVERLAP);
    for (const key of keysInPart(part)) found.add(key);
    if (part.length <= READ_BYTES) return found;
  }
}

async function search(session: Session, file: IgnoredFile, keys: Set<string>, signal?: AbortSignal) {
  const known = searches.get(session) ?? new Map<string, Search>();
  searches.set(session, known);
  const [earlier, stamp] = [known.get(placeOf(file)), stampOf(file)];
  if (earlier?.stamp === stamp && [...keys].every((key) => earlier.keys.has(key))) return earlier.found;
  const found = await keysInFile((from, length) => {
    signal?.throwIfAborted();
    return readPart(onDisk(file.root, file.path), from, length) ?? '';
  }, keys);
  if (file.stats.size > READ_BYTES) known.set(placeOf(file), { stamp, keys, found });
  return found;
}

/** A time by which the session had written a key into `path`. */
async function writtenBy(session: Session, path: string, key: string): Promise<number> {
  const lastEdit = statOf(join(session.row.cwd, path))?.ctimeMs ?? Infinity;
  if (session.row.expired) return lastEdit;
  const store = await session.store();
  for (const { files, post, endedAt } of session.timeline.rows.all(['files', 'post', 'endedAt'])) {
    const version = post && files.includes(path) && (await store.version(post, path));
    if (version && (await store.bytes(version.blob)).includes(key)) return Math.min(lastEdit, endedAt ?? Infinity);
  }
  return lastEdit;
}

/** For each key that an ignored file may have had first, that file. `places` has the path that each key would land in. */
export async function findInIgnoredData(
  { session, main, landings, signal }: { session: Session; main: UserGit; landings: unknown[]; signal?: AbortSignal },
  places: Map<string, string>,
): Promise<Map<string, string>> {
  const [keys, sources] = [new Set(places.keys()), new Map<string, string>()];
  const roots = new Set([session.row.cwd, session.root, ...session.row.addDirs].filter((root) => existsSync(root)));
  for (const root of keys.size > 0 ? roots : []) {
    // The main checkout has nothing of the session's until that lands.
    const mayHaveOutput = root !== session.root || !session.row.ownWorktree || landings.length > 0;
    for (const file of (await listIgnoredIn(main.at(root), { signal, all: true }).catch(asAbsent)) ?? []) {
      if (isLockfile(file.path) || isScript(file) || isRecordedWhole(session, file)) continue;
      for (const key of await search(session, file, keys, signal)) {
        if (!keys.has(key) || sources.has(key)) continue;
        // A program's output has the keys of its source, and is made later.
        if (!mayHaveOutput || file.stats.birthtimeMs <= (await writtenBy(session, places.get(key)!, key)))
          sources.set(key, toText(file.path));
      }
    }
  }
  return sources;
}
