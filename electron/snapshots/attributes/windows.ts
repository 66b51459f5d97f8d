import fs from 'node:fs';
import { toNamespacedPath } from 'node:path';
import { loadLibrary } from '../../base/system-library';
import { isAbsence } from '../../base/byte-paths';
import { requireStorable, UnreadableAttribute, type Acls, type DiskPath, type NamedValues } from './system';

type Call<Result = number> = (...args: (DiskPath | number | bigint | number[] | null)[]) => Result;

/** The long form, without which a path can have only 260 characters. */
const widePath = (path: DiskPath) => toNamespacedPath(String(path));

const INVALID_HANDLE = -1;
/** WIN32_FIND_STREAM_DATA: a size of 8 bytes, and a name such as `:Zone.Identifier:$DATA` of up to 296 characters. */
const STREAM_DATA = { name: 8, bytes: 600 };

/** Undefined for the file's own content, which is the stream without a name. */
export const streamName = (data: Buffer) => /^:([^:\0]+):/.exec(data.toString('utf16le', STREAM_DATA.name))?.[1];

export function alternateStreams(): NamedValues {
  const kernel = loadLibrary('kernel32.dll');
  const first: Call<number | bigint> = kernel.func(
    'intptr_t __stdcall FindFirstStreamW(const char16_t *path, int level, void *data, uint32_t flags)',
  );
  const next: Call = kernel.func('int __stdcall FindNextStreamW(intptr_t search, void *data)');
  const close: Call = kernel.func('int __stdcall FindClose(intptr_t search)');
  const streamAt = (path: DiskPath, name: string) => `${String(path)}:${name}`;
  return {
    names(path) {
      const data = Buffer.alloc(STREAM_DATA.bytes);
      const search = first(widePath(path), 0, data, 0);
      if (search === INVALID_HANDLE) return [];
      const names = [streamName(data)];
      while (next(search, data)) names.push(streamName(data));
      close(search);
      return names.filter((name) => name !== undefined);
    },
    get(path, name) {
      try {
        requireStorable(name, fs.statSync(streamAt(path, name)).size);
        return fs.readFileSync(streamAt(path, name));
      } catch (cause) {
        if (isAbsence(cause)) return undefined;
        throw new UnreadableAttribute(`The stream ${name} cannot be stored.`, { cause });
      }
    },
    set(path, name, value) {
      try {
        if (value) fs.writeFileSync(streamAt(path, name), value);
        else fs.unlinkSync(streamAt(path, name));
        return true;
      } catch {
        return false;
      }
    },
  };
}

const SE_FILE_OBJECT = 1;
const SECURITY = { dacl: 4, protected: 0x8000_0000, unprotected: 0x2000_0000 };
/** Offsets in a self-relative security descriptor, and in an ACL. */
const DESCRIPTOR = { control: 2, dacl: 16, bytes: 20 };
const ACL = { size: 2, count: 4, entries: 8 };
const SE_DACL_PROTECTED = 0x1000;
const INHERITED_ACE = 0x10;
const LARGEST_ACL = 0xffff;

function aclOf(entries: Buffer[], revision = 2): Buffer {
  const acl = Buffer.concat([Buffer.alloc(ACL.entries), ...entries]);
  acl.writeUInt8(revision);
  acl.writeUInt16LE(acl.length, ACL.size);
  acl.writeUInt16LE(entries.length, ACL.count);
  return acl;
}

/** Undefined where the file system keeps no ACLs. An entry starts with its type, its flags and its size. */
function daclIn(descriptor: Buffer) {
  const start = descriptor.readUInt32LE(DESCRIPTOR.dacl);
  if (start === 0) return undefined;
  const entries: Buffer[] = [];
  for (let at = start + ACL.entries; entries.length < descriptor.readUInt16LE(start + ACL.count);) {
    const end = at + descriptor.readUInt16LE(at + 2);
    entries.push(Buffer.from(descriptor.subarray(at, end)));
    at = end;
  }
  const isProtected = Boolean(descriptor.readUInt16LE(DESCRIPTOR.control) & SE_DACL_PROTECTED);
  return { entries, isProtected, revision: descriptor.readUInt8(start) };
}

/** What a snapshot keeps: a byte that says whether inheritance is off, and an ACL of the entries that are not inherited. */
export function ownAcl(descriptor: Buffer): Buffer | undefined {
  const dacl = daclIn(descriptor);
  const own = dacl?.entries.filter((entry) => dacl.isProtected || !(entry.readUInt8(1) & INHERITED_ACE)) ?? [];
  if (!dacl || (own.length === 0 && !dacl.isProtected)) return undefined;
  return Buffer.concat([Buffer.of(Number(dacl.isProtected)), aclOf(own, dacl.revision)]);
}

/** Setting an ACL, or none, also makes a path inherit from the directory that it is in now. */
export function windowsAcls(): Acls {
  const security = loadLibrary('advapi32.dll');
  const getSecurity: Call = security.func(
    'int __stdcall GetFileSecurityW(const char16_t *path, uint32_t what, void *descriptor, uint32_t size, _Out_ uint32_t *needed)',
  );
  const setSecurity: Call = security.func(
    'uint32_t __stdcall SetNamedSecurityInfoW(const char16_t *path, int type, uint32_t what, void *owner, void *group, void *dacl, void *sacl)',
  );
  const descriptor = Buffer.alloc(DESCRIPTOR.bytes + LARGEST_ACL);
  const read = (path: DiskPath) =>
    getSecurity(widePath(path), SECURITY.dacl, descriptor, descriptor.length, [0]) ? descriptor : undefined;
  const write = (path: DiskPath, acl: Buffer, isProtected: boolean) => {
    const what = SECURITY.dacl + (isProtected ? SECURITY.protected : SECURITY.unprotected);
    return setSecurity(widePath(path), SE_FILE_OBJECT, what, null, null, acl, null) === 0;
  };
  return {
    get: (path) => read(path) && ownAcl(descriptor),
    set(path, own) {
      if (own) return write(path, Buffer.from(own.subarray(1)), own[0] === 1);
      const before = read(path) && daclIn(descriptor);
      if (!before || !write(path, aclOf([]), false)) return !before;
      // In a directory that passes nothing on, an empty list would shut everyone out.
      const isShut = read(path) && daclIn(descriptor)?.entries.length === 0;
      return !isShut || write(path, aclOf(before.entries, before.revision), true);
    },
  };
}
