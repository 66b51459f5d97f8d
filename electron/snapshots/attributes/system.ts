// Node has no calls for extended attributes, ACLs or streams, so the system's own are called through Koffi.

export type DiskPath = string | Buffer;

/** Named values that belong to a path: extended attributes, or alternate data streams. */
export interface NamedValues {
  /** Empty if the path is gone, or its file system has none. */
  names(path: DiskPath): string[];
  get(path: DiskPath, name: string): Buffer | undefined;
  /** Removes it if there is no value. Says whether the system allowed that. */
  set(path: DiskPath, name: string, value: Buffer | undefined): boolean;
}

/** An ACL that is no extended attribute, in the system's binary form. */
export interface Acls {
  get(path: DiskPath): Buffer | undefined;
  set(path: DiskPath, acl: Buffer | undefined): boolean;
}

/** Its path counts as unreadable, so that no restore writes over it. */
export class UnreadableAttribute extends Error {}

const MOST_BYTES = 50 << 20;

export function requireStorable(name: string, bytes: number): void {
  if (bytes > MOST_BYTES) throw new UnreadableAttribute(`The attribute ${name} is too large to store.`);
}

/** A path that is not UTF-8 goes as its bytes. */
export const cPath = (path: DiskPath) => (typeof path === 'string' ? path : Buffer.concat([path, Buffer.alloc(1)]));
