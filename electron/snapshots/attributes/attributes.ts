// What a path has besides content and permission bits: extended attributes or streams, an ACL, and an owner other than
// the folder's. A snapshot holds those of each path as one text.
import fs, { type Stats } from 'node:fs';
import { mergeLinuxAcls } from './linux-acl';
import { extendedAttributes, posixAcls } from './posix';
import type { Acls, DiskPath, NamedValues } from './system';
import { alternateStreams, windowsAcls } from './windows';

const LINUX_ACL = 'system.posix_acl_access';
/** No attribute has an empty name. Its value is the user, the group and the special bits. */
const OWNER = '';
/** Nor has any a null in its name. Its value is the ACL of macOS or Windows. */
const ACL = '\0acl';
const [SETUID, SETGID, SPECIAL_BITS] = [0o4000, 0o2000, 0o7000];

export type Owner = Pick<Stats, 'uid' | 'gid'>;

function load(): { values: NamedValues; acls?: Acls } {
  if (process.platform === 'win32') return { values: alternateStreams(), acls: windowsAcls() };
  if (process.platform === 'darwin') return { values: extendedAttributes('darwin'), acls: posixAcls() };
  return { values: extendedAttributes('linux') };
}

let loaded: ReturnType<typeof load> | undefined;
const system = () => (loaded ??= load());

/** Special bits need their owner, also where that is the usual one. */
function ownerOf({ mode, uid, gid }: Stats, usual: Owner): string | undefined {
  return mode & SPECIAL_BITS || uid !== usual.uid || gid !== usual.gid
    ? `${uid}:${gid}:${mode & SPECIAL_BITS}`
    : undefined;
}

/** Null if the file or directory has none. `usual` is the owner of the session's folder. */
export function readAttributes(path: DiskPath, stats: Stats, usual: Owner): string | null {
  const { values, acls } = system();
  const [names, acl, owner] = [values.names(path), acls?.get(path), ownerOf(stats, usual)];
  if (names.length === 0 && !acl && !owner) return null;
  return encode([OWNER, ACL, ...names], (name) =>
    name === OWNER ? owner : (name === ACL ? acl : values.get(path, name))?.toString('base64'),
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
  return encode(names, (name) => {
    if (now.get(name) === post.get(name)) return pre.get(name);
    const isAcl = name.startsWith('system.posix_acl_') && now.has(name);
    return isAcl ? mergeLinuxAcls(pre.get(name), post.get(name), now.get(name)!) : now.get(name);
  });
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

const bytesOf = (value: string | undefined) => (value === undefined ? undefined : Buffer.from(value, 'base64'));

/** Without its ACL, others could read the file. */
const aclFailure = (path: DiskPath) => new Error(`the system refused the ACL of ${String(path)}`);

/** Like `writeAttributes`, for a file that is yet to be moved to its place. `writeAcl` must follow there. */
export function writeStagedAttributes(path: DiskPath, stored: string | null, bits: number, usual: Owner): void {
  const { values } = system();
  const wanted = parse(stored);
  // Only those who may write a path may change its attributes.
  const { mode } = fs.statSync(path);
  if (!(mode & 0o200)) fs.chmodSync(path, mode | 0o200);
  const names = [...new Set([...values.names(path), ...wanted.keys()])].filter(
    (name) => name !== OWNER && name !== ACL,
  );
  // The ACL goes last, since it may take away the right to write the others.
  for (const name of names.sort((a, b) => Number(a === LINUX_ACL) - Number(b === LINUX_ACL))) {
    // Another attribute that the system guards must not keep the content away.
    if (!values.set(path, name, bytesOf(wanted.get(name))) && name === LINUX_ACL) throw aclFailure(path);
  }
  fs.chmodSync(path, bits | restoreOwner(path, wanted.get(OWNER), usual));
}

/** Whether files have ACLs that `writeStagedAttributes` leaves out. */
export const hasSeparateAcls = () => !!system().acls;

/** An ACL of macOS or Windows may forbid moving its file, and on Windows it inherits from where the file is. */
export function writeAcl(path: DiskPath, stored: string | null): void {
  const acl = bytesOf(parse(stored).get(ACL));
  if (system().acls?.set(path, acl) === false && acl) throw aclFailure(path);
}

/** Gives a file or directory exactly the attributes that `readAttributes` gave, and its permission bits. */
export function writeAttributes(path: DiskPath, stored: string | null, bits: number, usual: Owner): void {
  writeStagedAttributes(path, stored, bits, usual);
  writeAcl(path, stored);
}

/** Gives the copy of a file or directory the original's permissions, owner and attributes. */
export function copyAttributes(original: DiskPath, copy: DiskPath): void {
  const [stats, usual] = [fs.lstatSync(original), fs.lstatSync(copy)];
  writeAttributes(copy, readAttributes(original, stats, usual), stats.mode & 0o777, usual);
}
