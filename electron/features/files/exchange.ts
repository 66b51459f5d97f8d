import { loadLibrary } from '../../base/system-library';

const AT_FDCWD = -100;
/** `RENAME_EXCHANGE` on Linux, and `RENAME_SWAP` on macOS. */
const EXCHANGE = 2;

let call: ((one: string, other: string) => number) | undefined;

function load(): NonNullable<typeof call> {
  try {
    const libc = loadLibrary(null);
    if (process.platform === 'darwin') {
      const rename = libc.func('int renamex_np(const char *, const char *, unsigned int)');
      return (one, other) => rename(one, other, EXCHANGE);
    }
    const rename = libc.func('int renameat2(int, const char *, int, const char *, unsigned int)');
    return (one, other) => rename(AT_FDCWD, one, AT_FDCWD, other, EXCHANGE);
  } catch {
    // The C library is too old.
    return () => -1;
  }
}

/** Gives two files each other's names in one step. False if one is gone, or the file system cannot, as NFS cannot. */
export const exchange = (one: string, other: string) => (call ??= load())(one, other) === 0;
