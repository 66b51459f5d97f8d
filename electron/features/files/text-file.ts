import { isUtf8 } from 'node:buffer';
import { createHash, randomUUID } from 'node:crypto';
import { appendFileSync, readFileSync, realpathSync, truncateSync, writeFileSync, type Stats } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { MAX_EDIT_BYTES, TOO_LARGE, type DiskFile, type Draft } from '../../../shared/files';
import { writeAtomically } from '../../base/atomic-write';
import { statOf, TEMPORARY, toBytes } from '../../base/byte-paths';
import { explained, resolveInside } from '../../base/inside';
import { Refusal } from '../../base/refusal';
import { copyAttributes, Markers } from '../../snapshots';
import { inStyle, toEditable, toStored } from './line-endings';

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

/** Returns null, and writes nothing, if the file is no longer at the draft's base. */
export async function saveTextFile(root: string, given: string, draft: Draft): Promise<DiskFile | null> {
  const file = await resolveInside(root, given);
  const temporary = path.join(path.dirname(file), TEMPORARY + randomUUID());
  const atBase = (found: ReturnType<typeof load>) => (found ? versionOf(found.bytes) : MISSING.version) === draft.base;
  try {
    const old = load(file, given);
    if (!atBase(old)) return null;
    if (old && !(old.stat.mode & 0o222)) throw new Refusal(`${given} is read-only, so nothing was saved.`);
    const bytes = Buffer.from(old ? toStored(draft.text, old.bytes.toString()) : inStyle(draft.text, draft.style));
    if (bytes.length > MAX_EDIT_BYTES) throw new Refusal(TOO_LARGE);
    if (old && old.stat.nlink > 1 && !isInstalled(realpathSync.native(root), file)) {
      writeInPlace(file, bytes, old.bytes);
      return textFile(bytes);
    }
    await mkdir(path.dirname(file), { recursive: true });
    const write = () => writeLike(temporary, bytes, old && file);
    // The agent may have written meanwhile.
    const saved = await writeAtomically(file, write, { temporary, onlyIf: () => atBase(load(file, given)) });
    return saved ? textFile(bytes) : null;
  } catch (error) {
    throw explained(error, given, 'save');
  }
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

/** The only way to keep hard links. The file grows first, so that a full disk fails before any old byte is gone. */
function writeInPlace(file: string, bytes: Buffer, old: Buffer) {
  try {
    appendFileSync(file, bytes.subarray(old.length));
  } catch (error) {
    truncateSync(file, old.length);
    throw error;
  }
  writeFileSync(file, bytes, { flag: 'r+', flush: true });
  truncateSync(file, bytes.length);
}
