import { isUtf8 } from 'node:buffer';
import { createHash, randomUUID } from 'node:crypto';
import { constants, readFileSync, realpathSync, rmSync, type Stats } from 'node:fs';
import { copyFile, link, mkdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { MAX_EDIT_BYTES, TOO_LARGE, type DiskFile, type Draft } from '../../../shared/files';
import { writeAtomically } from '../../base/atomic-write';
import { statOf, TEMPORARY, toBytes } from '../../base/byte-paths';
import { explained, resolveInside } from '../../base/inside';
import { Refusal } from '../../base/refusal';
import { copyAttributes, Markers } from '../../snapshots';
import { holds, writeExclusively, writeInPlace } from './in-place';
import { inStyle, toEditable, toStored } from './line-endings';
import { ReplacedFile } from './replaced-file';
import { inodeAt, swapIn } from './swap-in';

const MISSING = { kind: 'missing', version: 'missing' } as const;

const versionOf = (bytes: Buffer) => createHash('sha256').update(bytes).digest('hex');
const textFile = (bytes: Buffer): DiskFile => ({
  kind: 'text',
  version: versionOf(bytes),
  ...toEditable(bytes.toString()),
});

export async function readTextFile(root: string, given: string): Promise<DiskFile> {
  try {
    const found = load(await resolveInside(root, given), given);
    return found ? textFile(found.bytes) : MISSING;
  } catch (error) {
    const cause = explained(error, given);
    if (cause instanceof Refusal) return { kind: 'refused', version: 'refused', reason: cause.message };
    throw error;
  }
}

/** Hears of the writes that another program makes to the file which a save has replaced. */
export interface LateWrites {
  /** Takes over the replaced file, and is to close it. */
  hold(replaced: ReplacedFile): void;
  /** Such a write is about to take the place of `text`. */
  willOverwrite(text: string): void;
}

/** Returns null, and writes nothing, if the file is no longer at the draft's base. */
export async function saveTextFile(
  root: string,
  given: string,
  draft: Draft,
  late: LateWrites,
): Promise<DiskFile | null> {
  const file = await resolveInside(root, given);
  try {
    const old = load(file, given);
    if ((old ? versionOf(old.bytes) : MISSING.version) !== draft.base) return null;
    if (old && !(old.stat.mode & 0o222)) throw new Refusal(`${given} is read-only, so nothing was saved.`);
    const bytes = Buffer.from(old ? toStored(draft.text, old.bytes.toString()) : inStyle(draft.text, draft.style));
    if (bytes.length > MAX_EDIT_BYTES) throw new Refusal(TOO_LARGE);
    const saved = await (old ? overwrite(root, file, bytes, old, late) : create(file, bytes));
    return saved ? textFile(bytes) : null;
  } catch (error) {
    throw explained(error, given, 'save');
  }
}

const temporaryBeside = (file: string) => path.join(path.dirname(file), TEMPORARY + randomUUID());

function overwrite(root: string, file: string, bytes: Buffer, old: { bytes: Buffer; stat: Stats }, late: LateWrites) {
  const hasLinks = old.stat.nlink > 1;
  if (hasLinks && isInstalled(realpathSync.native(root), file)) return replace(file, bytes, old.bytes, late);
  if (process.platform === 'win32') return writeExclusively(file, bytes, old.bytes);
  return hasLinks ? writeInPlace(file, bytes, old.bytes) : replace(file, bytes, old.bytes, late);
}

/** A link, unlike a rename, fails if the agent has just made the file. */
async function create(file: string, bytes: Buffer): Promise<boolean> {
  const temporary = temporaryBeside(file);
  await mkdir(path.dirname(file), { recursive: true });
  try {
    await writeLike(temporary, bytes, null);
    // Some file systems have no links.
    await link(temporary, file).catch(() => copyFile(temporary, file, constants.COPYFILE_EXCL));
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  } finally {
    await rm(temporary, { force: true }).catch(() => {});
  }
}

async function replace(file: string, bytes: Buffer, old: Buffer, late: LateWrites): Promise<boolean> {
  const temporary = temporaryBeside(file);
  const write = () => writeLike(temporary, bytes, file);
  // Windows replaces no file that is open, so there the save waits for the other program, and compares again.
  if (process.platform === 'win32') return writeAtomically(file, write, { temporary, onlyIf: () => holds(file, old) });

  const willOverwrite = () => {
    const fits = (statOf(file)?.size ?? Infinity) <= MAX_EDIT_BYTES;
    late.willOverwrite(toEditable((fits ? readFileSync(file) : bytes).toString()).text);
  };
  const expected = inodeAt(file);
  let displaced: ReplacedFile | undefined;
  let saved = false;
  const replaced = new ReplacedFile(file, old, willOverwrite);
  try {
    await write();
    if (!holds(file, old) || inodeAt(file) !== expected) return false;
    const ours = inodeAt(temporary);
    saved = swapIn(temporary, file, expected);
    if (saved) displaced = replaced;
    // A save that was taken back had the path for an instant, in which a program may have opened it.
    else if (inodeAt(temporary) === ours) displaced = new ReplacedFile(file, bytes, willOverwrite, temporary);
  } finally {
    if (!saved) replaced.close();
    rmSync(temporary, { force: true });
  }
  if (displaced) {
    displaced.follow();
    late.hold(displaced);
  }
  return saved;
}

function load(file: string, given: string): { bytes: Buffer; stat: Stats } | null {
  const stat = statOf(file);
  if (!stat) return null;
  if (!stat.isFile()) throw new Refusal(`${given} is ${stat.isDirectory() ? 'a folder' : 'not an ordinary file'}.`);
  if (stat.size > MAX_EDIT_BYTES) throw new Refusal(`${given} is over the editor’s limit of 2 MB.`);
  const bytes = readFileSync(file);
  if (bytes.includes(0)) throw new Refusal(`${given} is binary, or text in UTF-16. The editor takes only UTF-8.`);
  if (!isUtf8(bytes)) throw new Refusal(`${given} is not valid UTF-8, and saving it here would damage it.`);
  return { bytes, stat };
}

async function writeLike(file: string, bytes: Buffer, model: string | null) {
  await writeFile(file, bytes, { flag: 'wx', mode: model ? 0o600 : 0o666, flush: true });
  if (model && statOf(model)) copyAttributes(model, file);
}

/** A package manager links its files to a cache that other projects share, which an edit must not reach. */
const isInstalled = (root: string, file: string) =>
  new Markers(root).covers(toBytes(path.relative(root, file).replaceAll(path.sep, '/')));
