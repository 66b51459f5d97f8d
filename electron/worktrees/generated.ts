// No system says who wrote a file. What appears while the set-up or a check runs may be the user's, so this record
// decides how a path is set aside, and never that it is deleted.
import type { Stats } from 'node:fs';
import { baseName, childOf, onDisk, parentOf, readNames, type BytePath } from '../base/byte-paths';
import { dividingTime } from '../base/file-times';
import { ignoredPaths } from '../git';
import { isKind, outputTest } from '../snapshots';
import { logFaultOf } from './faults';
import { sameContent, unmarkedFiles } from './files-on-disk';
import type { WorktreeOwner } from './owner';

const RECORD = 'written.json';
const RUNS = 'runs.json';

/** Never taken for output, since a test may well write to the user's own. */
const PRECIOUS = /(^|\/)\.(env|git\/)|\.(env|db|sqlite3?|pem|key)$/;

type Run = [from: number, to: number];

/** A file as a command's run left it. */
interface Written {
  stamp: string;
  /** The check's name, or null for the set-up. */
  by: string | null;
  /** An earlier run of the same command wrote it too. */
  again: boolean;
}

/** What is known of an ignored path that only changed while commands ran. */
export interface Generated {
  /** All of it is build output: the set-up's, or a check's by its name or since separate runs wrote it. */
  isOutput: boolean;
  bySetUp: boolean;
}

/** It stays the same when the file is set aside and brought back. */
const stampOf = ({ size, mtimeMs }: Stats) => `${size} ${Math.round(mtimeMs)}`;

const readRecord = async ({ files }: WorktreeOwner) => new Map(await files.readJson<[BytePath, Written][]>(RECORD));

/** The files of `top`, if each is as a command left it. */
async function recordedFiles(cwd: string, top: BytePath, record: Map<BytePath, Written>) {
  const found: [BytePath, Written][] = [];
  try {
    for await (const [file, stats] of unmarkedFiles(cwd, top)) {
      const written = record.get(file);
      if (written?.stamp !== stampOf(stats)) return null;
      found.push([file, written]);
    }
  } catch {
    return null;
  }
  return found;
}

/** As after `cp .env.example .env`. */
async function copiesTemplate(cwd: string, file: BytePath) {
  for (const name of await readNames(cwd, parentOf(file))) {
    if (!name.startsWith(baseName(file)) || !/\.(example|sample|template|dist)$/.test(name)) continue;
    if (name !== baseName(file) && (await sameContent(onDisk(cwd, file), onDisk(cwd, childOf(parentOf(file), name)))))
      return true;
  }
  return false;
}

async function areOutput(cwd: string, files: [BytePath, Written][]) {
  const seemsBuilt = outputTest(files.map(([file]) => file));
  for (const [file, { again, by }] of files) {
    // Nobody has begun to work while the set-up runs, but checks run just when people edit by hand.
    const isBuilt = by === null || isKind(file, 'log') || ((again || seemsBuilt(file)) && !isKind(file, 'handWritten'));
    if ((!isBuilt || PRECIOUS.test(file)) && !(await copiesTemplate(cwd, file))) return false;
  }
  return true;
}

/** Those of `tops` that appeared while the set-up or a check ran, and have not changed at any other time. */
export async function generatedAmong(session: WorktreeOwner, tops: BytePath[]): Promise<Map<BytePath, Generated>> {
  const { cwd } = session.row;
  const record = await readRecord(session);
  const generated = new Map<BytePath, Generated>();
  for (const top of tops) {
    const files = await recordedFiles(cwd, top, record);
    if (!files?.length) continue;
    generated.set(top, { isOutput: await areOutput(cwd, files), bySetUp: files.every(([, { by }]) => by === null) });
  }
  return generated;
}

/** When the set-up or a check ran with nothing else known to be at work in the folder. */
export const commandRuns = async ({ files }: WorktreeOwner) => (await files.readJson<Run[]>(RUNS)) ?? [];

/** Runs a check, or with a null `by` the set-up, and notes the ignored files that are written meanwhile. */
export async function notingGenerated<T>(
  session: WorktreeOwner,
  by: string | null,
  signal: AbortSignal,
  run: () => Promise<T>,
): Promise<T> {
  const { cwd, ownWorktree } = session.row;
  if (!ownWorktree) return run();
  const git = await session.git();
  const earlier = await readRecord(session);
  const findOthers = async () => {
    const others = new Set<BytePath>();
    for (const top of await ignoredPaths(git)) if (!(await recordedFiles(cwd, top, earlier))) others.add(top);
    return others;
  };
  const before = await Promise.all([findOthers(), dividingTime()]).catch(() => null);
  const shellWasInUse = session.shellInUse;
  const result = await run();
  // A prompt or a program in the shell may have written there too.
  if (!before || signal.aborted || shellWasInUse || session.shellInUse) return result;

  const [others, startedAt] = before;
  const note = async () => {
    const ran: Run = [startedAt, Date.now()];
    await session.files.write(RUNS, JSON.stringify([...(await commandRuns(session)), ran]));
    // Output that was set aside comes back only after the set-up.
    const record = new Map(by === null ? earlier : []);
    for (const top of await ignoredPaths(git)) {
      if (others.has(top)) continue;
      for await (const [file, stats] of unmarkedFiles(cwd, top)) {
        const [known, stamp] = [earlier.get(file), stampOf(stats)];
        // An older file was only moved there, or has only now become ignored.
        if (!known && stats.birthtimeMs > 0 && stats.birthtimeMs < startedAt) continue;
        record.set(file, known?.stamp === stamp ? known : { stamp, by, again: known?.by === by });
      }
    }
    if (record.size + earlier.size > 0) await session.files.write(RECORD, JSON.stringify([...record]));
  };
  await note().catch(logFaultOf(session));
  return result;
}
