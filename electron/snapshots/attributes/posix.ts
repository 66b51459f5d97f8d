import { loadLibrary } from '../../base/system-library';
import { cPath, requireStorable, type Acls, type DiskPath, type NamedValues } from './system';

type Call<Result = number> = (...args: (DiskPath | number | bigint | null)[]) => Result;

/** The system sets the others by itself, and lets no user write them. */
const KEPT = {
  linux: /^(user\..*|system\.posix_acl_(access|default))$/s,
  darwin: /^(?!com\.apple\.(provenance|macl|rootless|decmpfs|lastuseddate#PS)$)./s,
};

const XATTR_NOFOLLOW = 1;

/** A name need not be UTF-8, so each of its characters stands for a byte. */
const cName = (name: string) => cPath(Buffer.from(name, 'latin1'));

/** Asks for the size and then for the bytes, and again if they have grown in between. */
function readSized(name: string, read: (into: Buffer | null, size: number) => number): Buffer | undefined {
  for (let tries = 0; tries < 3; tries++) {
    const size = read(null, 0);
    if (size <= 0) return size === 0 ? Buffer.alloc(0) : undefined;
    requireStorable(name, size);
    const bytes = Buffer.alloc(size);
    const length = read(bytes, size);
    if (length >= 0) return bytes.subarray(0, length);
  }
  return undefined;
}

/** On macOS the calls take a position and options. On Linux, their `l` forms leave links alone. */
export function extendedAttributes(platform: keyof typeof KEPT): NamedValues {
  const libc = loadLibrary(null);
  const isMac = platform === 'darwin';
  const declare = (result: string, name: string, parameters: string[], ofLinux: number[], ofMac: number[]): Call => {
    const last = isMac ? ofMac : ofLinux;
    const types = ['const char *', ...parameters, ...last.map(() => 'int')];
    const call: Call = libc.func(isMac ? name : `l${name}`, result, types);
    return (...args) => call(...args, ...last);
  };
  const value = ['const char *', 'void *', 'size_t'];
  const list = declare('intptr_t', 'listxattr', ['void *', 'size_t'], [], [XATTR_NOFOLLOW]);
  const get = declare('intptr_t', 'getxattr', value, [], [0, XATTR_NOFOLLOW]);
  const set = declare('int', 'setxattr', value, [0], [0, XATTR_NOFOLLOW]);
  const remove = declare('int', 'removexattr', ['const char *'], [], [XATTR_NOFOLLOW]);
  return {
    names: (path) =>
      (readSized('list', (into, size) => list(cPath(path), into, size))?.toString('latin1') ?? '')
        .split('\0')
        .filter((name) => KEPT[platform].test(name)),
    get: (path, name) => readSized(name, (into, size) => get(cPath(path), cName(name), into, size)),
    set: (path, name, bytes) =>
      (bytes ? set(cPath(path), cName(name), bytes, bytes.length) : remove(cPath(path), cName(name))) === 0,
  };
}

const ACL_TYPE_EXTENDED = 0x100;

/** The ACLs of macOS. Linux's libacl has the same calls for another type, which is how the tests run this. */
export function posixAcls(library: string | null = null, type = ACL_TYPE_EXTENDED): Acls {
  const libc = loadLibrary(library);
  const getFile: Call<bigint | null> = libc.func('void *acl_get_file(const char *path, int type)');
  const setFile: Call = libc.func('int acl_set_file(const char *path, int type, void *acl)');
  const sizeOf: Call = libc.func('intptr_t acl_size(void *acl)');
  const toBytes: Call = libc.func('intptr_t acl_copy_ext(void *bytes, void *acl, intptr_t size)');
  const fromBytes: Call<bigint | null> = libc.func('void *acl_copy_int(const void *bytes)');
  const empty: Call<bigint | null> = libc.func('void *acl_init(int entries)');
  const free: Call = libc.func('int acl_free(void *acl)');
  const withAcl = <T>(acl: bigint | null, act: (acl: bigint) => T) => {
    if (!acl) return undefined;
    try {
      return act(acl);
    } finally {
      free(acl);
    }
  };
  const get = (path: DiskPath) =>
    withAcl(getFile(cPath(path), type), (acl) => {
      const bytes = Buffer.alloc(sizeOf(acl));
      return toBytes(bytes, acl, bytes.length) < 0 ? undefined : bytes;
    });
  return {
    get,
    set: (path, bytes) =>
      (!bytes && !get(path)) ||
      withAcl(bytes ? fromBytes(bytes) : empty(0), (acl) => setFile(cPath(path), type, acl)) === 0,
  };
}
