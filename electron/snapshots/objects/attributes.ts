// A file's extended attributes, which on Linux include its ACL. A snapshot holds those of each file as one blob.
import { isUtf8 } from 'node:buffer';
import { createRequire } from 'node:module';
import type * as Xattr from '@napi-rs/xattr';

const ACL = 'system.posix_acl_access';
/** The system sets the others by itself, and lets no user write them. */
const KEPT =
  process.platform === 'linux'
    ? /^(user\..*|system\.posix_acl_access)$/s
    : /^(?!com\.apple\.(provenance|macl|rootless|decmpfs|lastuseddate#PS)$)/;

let library: typeof Xattr | undefined;
const xattr = () => (library ??= createRequire(import.meta.url)('@napi-rs/xattr') as typeof Xattr);

/** Windows has no such attributes, and the library takes paths as text. */
const isReachable = (file: string | Buffer) =>
  process.platform !== 'win32' && (typeof file === 'string' || isUtf8(file));

function namesOf(file: string): string[] {
  const { listAttributesSync } = xattr();
  try {
    return listAttributesSync(file).filter((name) => KEPT.test(name));
  } catch {
    // The file is gone, or its file system has no attributes.
    return [];
  }
}

/** Null if the file has none. */
export function readAttributes(place: string | Buffer): Buffer | null {
  if (!isReachable(place)) return null;
  const file = place.toString();
  return encode(namesOf(file), (name) => xattr().getAttributeSync(file, name)?.toString('base64'));
}

function encode(names: string[], valueOf: (name: string) => string | undefined) {
  const pairs = names
    .toSorted()
    .map((name) => [name, valueOf(name)])
    .filter(([, value]) => value !== undefined);
  return pairs.length > 0 ? Buffer.from(JSON.stringify(pairs)) : null;
}

const parse = (stored: Buffer | null) => new Map(stored ? (JSON.parse(stored.toString()) as [string, string][]) : []);

/** Takes back, name by name, what changed from `pre` to `post`. A later change stays. */
export function mergeAttributes(...versions: [pre: Buffer | null, post: Buffer | null, now: Buffer | null]) {
  const [pre, post, now] = [parse(versions[0]), parse(versions[1]), parse(versions[2])];
  const names = [...new Set([...pre.keys(), ...now.keys()])];
  return encode(names, (name) => (now.get(name) === post.get(name) ? pre : now).get(name));
}

/** Gives a writable file exactly the attributes that `readAttributes` gave. */
export function writeAttributes(place: string | Buffer, stored: Buffer | null): void {
  if (!isReachable(place)) return;
  const file = place.toString();
  const wanted = parse(stored);
  const names = [...new Set([...namesOf(file), ...wanted.keys()])];
  // The ACL goes last, since it may take away the right to write the others.
  for (const name of names.sort((a, b) => Number(a === ACL) - Number(b === ACL))) {
    const value = wanted.get(name);
    try {
      if (value === undefined) xattr().removeAttributeSync(file, name);
      else xattr().setAttributeSync(file, name, Buffer.from(value, 'base64'));
    } catch (error) {
      // An attribute that the system guards must not keep the content away. Without its ACL, others could read the file.
      if (name === ACL) throw error;
    }
  }
}
