// The layouts are those of `sys/proc_info.h`, `sys/resource.h` and `sys/sysctl.h`.
import { loadLibrary } from '../base/system-library';
import { sumAt, type ProcessTable } from './process-table';

const LAUNCHD = 1;
const SZOMB = 5;
const PROC_FLAG_SLEADER = 0x20;
/** Above the highest id that macOS gives out. */
const MOST_PIDS = 100_000;
/** `proc_bsdinfo` */
const BSD_INFO = { flavor: 3, bytes: 136, flags: 0, status: 4, parent: 16, seconds: 120, microseconds: 128 };
/** `proc_vnodepathinfo` */
const PATH_INFO = { flavor: 9, bytes: 2352, folder: 152 };
/** Of `rusage_info_v4`: the times of its children with `ri_logical_writes`, and its own times. */
const RUSAGE = { flavor: 4, bytes: 296, written: [96, 104, 232], ran: [16, 24] };
/** `CTL_KERN`, `KERN_PROCARGS2` and `ARG_MAX`. */
const PROCARGS = { name: [1, 49], bytes: 1024 * 1024 };

/** The number of arguments comes first, then the program's path with padding, the arguments and the environment. */
export function parseProcArgs(bytes: Buffer) {
  if (bytes.length < 4) return { environment: [] };
  const text = bytes.toString('utf8', 4).replace(/^[^\0]*\0+/, '');
  const [count, strings] = [bytes.readInt32LE(), text.split('\0')];
  return { args: strings.slice(0, count), environment: strings.slice(count).filter(Boolean) };
}

export function macosTable(): ProcessTable {
  const libc = loadLibrary(null);
  const listPids = libc.func('int proc_listallpids(void *, int)');
  const pidInfo = libc.func('int proc_pidinfo(int, int, uint64_t, void *, int)');
  const usage = libc.func('int proc_pid_rusage(int, int, void *)');
  const sysctl = libc.func('int sysctl(void *, unsigned int, void *, void *, void *, size_t)');
  const [pids, strings] = [new Int32Array(MOST_PIDS), Buffer.alloc(PROCARGS.bytes)];
  const infoOf = (pid: number, { flavor, bytes }: { flavor: number; bytes: number }) => {
    const info = Buffer.alloc(bytes);
    return pidInfo(pid, flavor, 0, info, bytes) === bytes ? info : undefined;
  };
  return {
    list: () =>
      [...pids.subarray(0, Math.max(0, listPids(pids, pids.byteLength)))].flatMap((pid) => {
        const info = infoOf(pid, BSD_INFO);
        if (!info || info.readUInt32LE(BSD_INFO.status) === SZOMB) return [];
        const parent = info.readUInt32LE(BSD_INFO.parent);
        return {
          pid,
          parent: parent === LAUNCHD ? null : parent,
          startedAt: sumAt(info, [BSD_INFO.seconds]) * 1e6 + sumAt(info, [BSD_INFO.microseconds]),
          isCommand: (info.readUInt32LE(BSD_INFO.flags) & PROC_FLAG_SLEADER) !== 0,
        };
      }),
    countsOf(pid) {
      const info = Buffer.alloc(RUSAGE.bytes);
      if (usage(pid, RUSAGE.flavor, info) !== 0) return { written: NaN, ran: NaN };
      return { written: sumAt(info, RUSAGE.written), ran: sumAt(info, RUSAGE.ran) };
    },
    detailsOf(pid) {
      const size = BigUint64Array.of(BigInt(strings.length));
      const isRead = sysctl(Int32Array.of(...PROCARGS.name, pid), 3, strings, size, null, 0) === 0;
      const folder = infoOf(pid, PATH_INFO)?.toString('utf8', PATH_INFO.folder).split('\0', 1)[0];
      return { ...parseProcArgs(strings.subarray(0, isRead ? Number(size[0]) : 0)), folder };
    },
  };
}
