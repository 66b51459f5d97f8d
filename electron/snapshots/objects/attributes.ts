// What a path has besides content and permission bits: extended attributes, which on Linux include its ACLs, and an
// owner other than the folder's. A snapshot holds those of each path as one text.
import { isUtf8 } from 'node:buffer';
import fs, { type Stats } from 'node:fs';
import { createRequire } from 'node:module';
import type * as Xattr from '@napi-rs/xattr';

const ACL = 'system.posix_acl_access';
/** The system sets the others by itself, and lets no user write them. */
const KEPT =
  process.platform === 'linux'
    ? /^(user\..*|system\.posix_acl_(access|default))$/s
    : /^(?!com\.apple\.(provenance|macl|rootless|decmpfs|lastuseddate#PS)$)/;

/** No attribute has an empty name. Its value is the user, the group and the special bits. */
const OWNER = '';
const [SETUID, SETGID, SPECIAL_BITS] = [0o4000, 0o2000, 0o7000];

type DiskPath = string | Buffer;
export type Owner = Pick<Stats, 'uid' | 'gid'>;

let library: typeof Xattr | undefined;
const xattr = () => (library ??= createRequire(import.meta.url)('@napi-rs/xattr') as typeof Xattr);

/** The library takes paths as text. */
export const hasTextName = (path: DiskPath) => typeof path === 'string' || isUtf8(path);

function namesOf(path: DiskPath): string[] {
  if (process.platform === 'win32' || !hasTextName(path)) return [];
  const { listAttributesSync } = xattr();
  try {
    return listAttributesSync(path.toString()).filter((name) => KEPT.test(name));
  } catch {
    // The file is gone, or its file system has no attributes.
    return [];
  }
}

/** Special bits need their owner, also where that is the usual one. */
function ownerOf({ mode, uid, gid }: Stats, usual: Owner): string | undefined {
  return mode & SPECIAL_BITS || uid !== usual.uid || gid !== usual.gid
    ? `${uid}:${gid}:${mode & SPECIAL_BITS}`
    : undefined;
}

/** Null if the file or directory has none. `usual` is the owner of the session's folder. */
export function readAttributes(path: DiskPath, stats: Stats, usual: Owner): string | null {
  const [names, owner] = [namesOf(path), ownerOf(stats, usual)];
  if (names.length === 0 && !owner) return null;
  return encode([OWNER, ...names], (name) =>
    name === OWNER ? owner : xattr().getAttributeSync(path.toString(), name)?.toString('base64'),
  );
}

function encode(names: string[], valueOf: (name: string) => string | undefined) {
  const pairs = names
    .toSorted()
    .map((name) => [name, valueOf(name)])
    .filter(([, value]) => value !== undefined);
  return pairs.length > 0 ? JSON.stringify(pairs) : null;
}

const parse = (stored: string | null) => new Map(stored ? (JSON.parse(stored) as [string, string][]) : []);

/** Takes back, name by name, what changed from `pre` to `post`. A later change stays. */
export function mergeAttributes(...versions: [pre: string | null, post: string | null, now: string | null]) {
  const [pre, post, now] = [parse(versions[0]), parse(versions[1]), parse(versions[2])];
  const names = [...new Set([...pre.keys(), ...now.keys()])];
  return encode(names, (name) => (now.get(name) === post.get(name) ? pre : now).get(name));
}

/** As far as the system lets this user. */
function setOwner(path: DiskPath, { uid, gid }: Owner): void {
  try {
    fs.chownSync(path, process.geteuid?.() === 0 ? uid : -1, gid);
  } catch {
    // Only a member of a group can give it a file.
  }
}

/** Returns the special bits that may be set, so that no program comes to run as someone else than it did. */
function restoreOwner(path: DiskPath, owner: string | undefined, usual: Owner): number {
  const [uid = usual.uid, gid = usual.gid, special = 0] = owner?.split(':').map(Number) ?? [];
  setOwner(path, { uid, gid });
  if (!special) return 0;
  const now = fs.statSync(path);
  return special & ~(now.uid === uid ? 0 : SETUID) & ~(now.gid === gid ? 0 : SETGID);
}

/** Gives a writable file or directory exactly the attributes that `readAttributes` gave, and its permission bits. */
export function writeAttributes(path: DiskPath, stored: string | null, bits: number, usual: Owner): void {
  const wanted = parse(stored);
  const owner = wanted.get(OWNER);
  wanted.delete(OWNER);
  const names = process.platform !== 'win32' && hasTextName(path) ? [...namesOf(path), ...wanted.keys()] : [];
  // The ACL goes last, since it may take away the right to write the others.
  for (const name of [...new Set(names)].sort((a, b) => Number(a === ACL) - Number(b === ACL))) {
    const value = wanted.get(name);
    try {
      if (value === undefined) xattr().removeAttributeSync(path.toString(), name);
      else xattr().setAttributeSync(path.toString(), name, Buffer.from(value, 'base64'));
    } catch (error) {
      // An attribute that the system guards must not keep the content away. Without its ACL, others could read the file.
      if (name === ACL) throw error;
    }
  }
  fs.chmodSync(path, bits | restoreOwner(path, owner, usual));
}
