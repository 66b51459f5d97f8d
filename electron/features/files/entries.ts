// Creating, renaming and deleting. A link is moved as itself, and nothing is ever replaced.
import { mkdir, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { statOf } from '../../base/byte-paths';
import { explained, isGitName, resolveInside } from '../../base/inside';
import { newId } from '../../base/names';
import { contains } from '../../base/paths';
import { Refusal } from '../../base/refusal';
import type { Session } from '../../sessions';
import { moveAs } from '../../worktrees';

/** The place of an entry itself, where `resolveInside` would follow a link. */
async function placeOf({ row }: Session, given: string): Promise<string> {
  const name = path.basename(given);
  if (['', '.', '..'].includes(name) || name.includes('\0')) throw new Refusal('Give the name of a file or a folder.');
  if (isGitName(name)) throw new Refusal(`${given} is one of git’s own files.`);
  return path.join(await resolveInside(row.cwd, path.dirname(given)), name);
}

async function existingPlace(session: Session, given: string) {
  const place = await placeOf(session, given);
  if (!statOf(place)) throw new Refusal(`There is no ${given}.`);
  return place;
}

/** `from` may be at that place under another spelling. */
async function freePlace(session: Session, given: string, from?: string) {
  const place = await placeOf(session, given);
  const [there, source] = [statOf(place), from && from.toLowerCase() === place.toLowerCase() && statOf(from)];
  if (there && !(source && source.ino === there.ino)) throw new Refusal(`${given} is already there.`);
  if (from && contains(from, path.dirname(place))) throw new Refusal('A folder cannot be moved into itself.');
  await mkdir(path.dirname(place), { recursive: true });
  return place;
}

async function explaining<T>(verb: string, given: string, act: () => Promise<T>): Promise<T> {
  return act().catch((error: unknown) => Promise.reject(explained(error, given, verb)));
}

const keptAs = ({ files }: Session, id: string) => files.pathOf(`deleted-${id}`);

export const createEntry = (session: Session, given: string) =>
  explaining('create', given, async () => {
    const place = await freePlace(session, given);
    await (given.endsWith('/') ? mkdir(place) : writeFile(place, '', { flag: 'wx' }));
  });

export const renameEntry = (session: Session, given: string, to: string) =>
  explaining('rename', given, async () => {
    const from = await existingPlace(session, given);
    await rename(from, await freePlace(session, to, from));
  });

export const deleteEntry = (session: Session, given: string) =>
  explaining('delete', given, async () => {
    const [from, id] = [await existingPlace(session, given), newId()];
    await mkdir(path.dirname(keptAs(session, id)), { recursive: true });
    await moveAs(from, keptAs(session, id));
    return id;
  });

export const undeleteEntry = (session: Session, given: string, id: string) =>
  explaining('put back', given, async () => {
    if (!statOf(keptAs(session, id))) throw new Refusal(`${given} is no longer kept.`);
    await moveAs(keptAs(session, id), await freePlace(session, given));
  });
