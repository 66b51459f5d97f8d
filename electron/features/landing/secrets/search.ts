// Of ignored data, the record has only samples. So the keys that a landing brings are also looked for in all of it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { onDisk, statOf, toText } from '../../../base/byte-paths';
import { keysIn, LEAST_KEY_LENGTH } from '../../../base/keys';
import { readPart } from '../../../base/read-part';
import { asAbsent, type UserGit } from '../../../git';
import type { Session } from '../../../sessions';
import { isLockfile, type IgnoredFile } from '../../../snapshots';
import { listIgnoredIn } from '../../../turns';
import { allKeysIn, READ_BYTES, valuesIn, isMixed, LEAST_SEARCHED } from './fingerprints';
import { partsOf, textOf } from './parts';
import { fileReader, type Reader } from './reader';
import { isRecordedWhole, isScript, isSettings, placeOf, stampOf } from './record';

/** To look for this many one by one is quicker than to split a text into words. */
const FEW_KEYS = 10;
/** A password is no word, so each takes a search of its own. */
const MOST_ONE_BY_ONE = 200;
const LONG_RUN = new RegExp(`[\\w+-]{${LEAST_KEY_LENGTH},}`, 'g');

interface Wanted {
  keys: Set<string>;
  keysInPart: (part: string) => string[];
}

interface Search {
  stamp: string;
  keys: Set<string>;
  found: Set<string>;
}

/** What each long file was searched for and had, so that a second preview does not read it again. */
const searches = new WeakMap<Session, Map<string, Search>>();

/** Finds `keys` in a part of a file, also with no gap around them, as between the columns of a database. */
function searchFor(keys: Set<string>) {
  const isIndexed = (key: string) => keys.size > FEW_KEYS && keysIn(key)[0] === key;
  const oneByOne = [...keys].filter((key) => !isIndexed(key)).slice(0, MOST_ONE_BY_ONE);
  const byStart = new Map<string, string[]>();
  for (const key of [...keys].filter(isIndexed)) {
    const start = key.slice(0, LEAST_KEY_LENGTH);
    byStart
      .set(start, byStart.get(start) ?? [])
      .get(start)!
      .push(key);
  }
  return (part: string) => {
    const found = oneByOne.filter((key) => part.includes(key));
    if (byStart.size === 0) return found;
    if (!part.includes('\0')) return [...found, ...keysIn(part, keys)];
    for (const run of part.match(LONG_RUN) ?? []) {
      for (let at = 0; at + LEAST_KEY_LENGTH <= run.length; at++)
        for (const key of byStart.get(run.slice(at, at + LEAST_KEY_LENGTH)) ?? [])
          if (run.startsWith(key, at)) found.push(key);
    }
    return found;
  };
}

/** The random tokens and passwords of a file. */
export async function keysOfFile(content: Reader): Promise<Set<string>> {
  const found = new Set<string>();
  for await (const { bytes, hasText } of partsOf(content))
    for (const key of hasText ? allKeysIn(textOf(bytes)) : []) found.add(key);
  return found;
}

async function search(session: Session, file: IgnoredFile, { keys, keysInPart }: Wanted, signal?: AbortSignal) {
  const known = searches.get(session) ?? new Map<string, Search>();
  searches.set(session, known);
  const [earlier, stamp] = [known.get(placeOf(file)), stampOf(file)];
  if (earlier?.stamp === stamp && [...keys].every((key) => earlier.keys.has(key))) return earlier.found;
  const found = new Set<string>();
  const content = fileReader(onDisk(file.root, file.path), file.stats.size);
  // Ignored folders can hold gigabytes of films and models.
  for await (const { bytes, hasText } of partsOf(content, { isQuick: true })) {
    signal?.throwIfAborted();
    for (const key of hasText ? keysInPart(bytes) : []) found.add(key);
  }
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

const rootsOf = ({ root, row }: Session) => new Set([row.cwd, root, ...row.addDirs].filter((one) => existsSync(one)));

/** The keys and passwords of the ignored settings as they are now. No fingerprint finds one that has no gap around it. */
export async function keysOfSettings(session: Session, main: UserGit, signal?: AbortSignal): Promise<string[]> {
  const found = new Set<string>();
  for (const root of rootsOf(session)) {
    for (const file of (await listIgnoredIn(main.at(root), { signal }).catch(asAbsent)) ?? []) {
      const text = isSettings(file) && readPart(onDisk(file.root, file.path), 0, file.stats.size);
      for (const value of text ? valuesIn(text) : []) found.add(value);
    }
  }
  return [...found].filter((value) => value.length >= LEAST_SEARCHED && isMixed(value)).slice(0, MOST_ONE_BY_ONE);
}

/** For each key that an ignored file may have had first, that file. `places` has the path that each key would land in. */
export async function findInIgnoredData(
  { session, main, landings, signal }: { session: Session; main: UserGit; landings: unknown[]; signal?: AbortSignal },
  places: Map<string, string>,
): Promise<Map<string, string>> {
  const [keys, sources] = [new Set(places.keys()), new Map<string, string>()];
  const wanted = { keys, keysInPart: searchFor(keys) };
  for (const root of keys.size > 0 ? rootsOf(session) : []) {
    // The main checkout has nothing of the session's until that lands.
    const mayHaveOutput = root !== session.root || !session.row.ownWorktree || landings.length > 0;
    for (const file of (await listIgnoredIn(main.at(root), { signal, all: true }).catch(asAbsent)) ?? []) {
      if (isLockfile(file.path) || isScript(file) || isRecordedWhole(session, file)) continue;
      for (const key of await search(session, file, wanted, signal)) {
        if (!keys.has(key) || sources.has(key)) continue;
        // A program's output has the keys of its source, and is made later.
        if (!mayHaveOutput || file.stats.birthtimeMs <= (await writtenBy(session, places.get(key)!, key)))
          sources.set(key, toText(file.path));
      }
    }
  }
  return sources;
}
