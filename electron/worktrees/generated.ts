import { createHash } from 'node:crypto';
import type { BytePath } from '../base/byte-paths';
import { dividingTime } from '../base/file-times';
import { ignoredPaths } from '../git';
import { logFaultOf } from './faults';
import { unmarkedFiles } from './files-on-disk';
import type { WorktreeOwner } from './owner';

const RECORD = 'generated.json';
const RUNS = 'runs.json';

type Run = [from: number, to: number];
type Stamps = [path: BytePath, stamp: string][];

/** Any write, addition or replacement at or below `top` changes it, even one that sets the file's time back. */
async function stampOf(cwd: string, top: BytePath) {
  const hash = createHash('sha1');
  for await (const [file, { ino, size, mtimeMs, ctimeMs }] of unmarkedFiles(cwd, top)) {
    hash.update(`${file}\0${ino} ${size} ${mtimeMs} ${ctimeMs}\0`);
  }
  return hash.digest('hex');
}

/** The ignored paths that the set-up or a check made, and that are still as it left them. */
export async function generatedPaths({ files, row }: WorktreeOwner): Promise<Set<BytePath>> {
  const unchanged = new Set<BytePath>();
  for (const [top, stamp] of (await files.readJson<Stamps>(RECORD)) ?? []) {
    if (stamp === (await stampOf(row.cwd, top).catch(() => null))) unchanged.add(top);
  }
  return unchanged;
}

/** When the set-up or a check ran with nothing else at work in the folder. */
export const commandRuns = async ({ files }: WorktreeOwner) => (await files.readJson<Run[]>(RUNS)) ?? [];

/** Runs the set-up or a check, and notes the ignored paths that it makes. In doubt it notes nothing. */
export async function notingGenerated<T>(
  session: WorktreeOwner,
  signal: AbortSignal,
  run: () => Promise<T>,
): Promise<T> {
  const { cwd, ownWorktree } = session.row;
  if (!ownWorktree) return run();
  const git = await session.git();
  const before = await Promise.all([ignoredPaths(git), generatedPaths(session), dividingTime()]).catch(() => null);
  const shellWasInUse = session.shellInUse;
  const result = await run();
  // A prompt or a program in the shell may have written there too.
  if (!before || signal.aborted || shellWasInUse || session.shellInUse) return result;

  const [ignored, generated, startedAt] = before;
  const others = new Set(ignored.filter((top) => !generated.has(top)));
  const note = async () => {
    const ran: Run = [startedAt, Date.now()];
    await session.files.write(RUNS, JSON.stringify([...(await commandRuns(session)), ran]));
    const stamps: Stamps = [];
    for (const top of await ignoredPaths(git)) {
      if (others.has(top) || (!generated.has(top) && (await holdsOlderFile(cwd, top, startedAt)))) continue;
      stamps.push([top, await stampOf(cwd, top)]);
    }
    if (stamps.length + generated.size > 0) await session.files.write(RECORD, JSON.stringify(stamps));
  };
  await note().catch(logFaultOf(session));
  return result;
}

/** A file older than `time` was only moved there, or has only now become ignored. */
async function holdsOlderFile(cwd: string, top: BytePath, time: number) {
  for await (const [, { birthtimeMs }] of unmarkedFiles(cwd, top)) {
    if (birthtimeMs > 0 && birthtimeMs < time) return true;
  }
  return false;
}
