import { isUtf8 } from 'node:buffer';
import { createHash, randomUUID } from 'node:crypto';
import { readFileSync, type Stats } from 'node:fs';
import { mkdir, open } from 'node:fs/promises';
import path from 'node:path';
import { MAX_EDIT_BYTES, TOO_LARGE, type DiskFile, type Draft } from '../../../shared/files';
import { writeAtomically } from '../../base/atomic-write';
import { statOf, TEMPORARY } from '../../base/byte-paths';
import { explained, resolveInside } from '../../base/inside';
import { Refusal } from '../../base/refusal';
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

/** Replaces the file in one step. Returns null, and writes nothing, if the file is no longer at the draft's base. */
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
    await mkdir(path.dirname(file), { recursive: true });
    const write = () => writeLike(temporary, bytes, old?.stat);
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

async function writeLike(file: string, bytes: Buffer, model: Stats | undefined) {
  const handle = await open(file, 'wx', model ? 0o600 : 0o666);
  try {
    await handle.writeFile(bytes);
    if (model) {
      // Only root may give a file away.
      await handle.chown(model.uid, model.gid).catch(() => {});
      await handle.chmod(model.mode & 0o7777);
    }
    await handle.sync();
  } finally {
    await handle.close();
  }
}
