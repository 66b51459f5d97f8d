// The processes of macOS and Windows, read synchronously, so that a list has its place among other events.
import { spawnSync } from 'node:child_process';
import { loadLibrary } from '../base/system-library';

interface Process {
  pid: number;
  parent: number;
  /** It was started as the agents start a command, and not as they start a tool server. */
  isCommand: boolean;
  args: string[] | null;
}

export interface ProcessTable {
  list(): Process[];
  /** Grows when the process writes, or runs a program. NaN if the system does not say. */
  activityOf(pid: number): number;
}

const PS_TIMEOUT_MS = 2000;

/** The state `s` marks the first process of a POSIX session. */
export function listByPs(): Process[] {
  const options = { encoding: 'latin1', timeout: PS_TIMEOUT_MS, maxBuffer: Infinity } as const;
  const { stdout } = spawnSync('/bin/ps', ['-Aww', '-o', 'pid=,ppid=,stat=,command='], options);
  return (stdout ?? '').split('\n').flatMap((line) => {
    const [pid, parent, state, ...args] = line.trim().split(/\s+/);
    if (!state || state.startsWith('Z')) return [];
    return { pid: Number(pid), parent: Number(parent), isCommand: state.includes('s'), args };
  });
}

const sumAt = (fields: Buffer, offsets: number[]) =>
  offsets.reduce((sum, offset) => sum + Number(fields.readBigUInt64LE(offset)), 0);

/** Of `rusage_info_v4`: `ri_child_user_time`, `ri_child_system_time` and `ri_logical_writes`. */
const RUSAGE = { flavor: 4, bytes: 296, activity: [96, 104, 232] };

function ofMacOS(): ProcessTable {
  const usage = loadLibrary(null).func('int proc_pid_rusage(int, int, void *)');
  return {
    list: listByPs,
    activityOf(pid) {
      const info = Buffer.alloc(RUSAGE.bytes);
      return usage(pid, RUSAGE.flavor, info) === 0 ? sumAt(info, RUSAGE.activity) : NaN;
    },
  };
}

const TH32CS_SNAPPROCESS = 2;
const PROCESS_QUERY_LIMITED_INFORMATION = 0x1000;
/** `PROCESSENTRY32W`, for 64 bits. */
const ENTRY = { bytes: 568, pid: 8, parent: 32, name: 44 };
/** Of `IO_COUNTERS`: `OtherOperationCount` and `WriteTransferCount`. */
const IO_COUNTERS = { bytes: 48, activity: [16, 32] };
/** Tool servers are started through `cmd`. */
const SHELL = /^(bash|sh|pwsh|powershell)\.exe\0/i;

function ofWindows(): ProcessTable {
  const kernel = loadLibrary('kernel32.dll');
  const takeSnapshot = kernel.func('intptr_t CreateToolhelp32Snapshot(uint32_t, uint32_t)');
  const first = kernel.func('int Process32FirstW(intptr_t, void *)');
  const next = kernel.func('int Process32NextW(intptr_t, void *)');
  const open = kernel.func('intptr_t OpenProcess(uint32_t, int, uint32_t)');
  const count = kernel.func('int GetProcessIoCounters(intptr_t, void *)');
  const close = kernel.func('int CloseHandle(intptr_t)');
  return {
    list() {
      const [snapshot, entry, found] = [
        takeSnapshot(TH32CS_SNAPPROCESS, 0),
        Buffer.alloc(ENTRY.bytes),
        [] as Process[],
      ];
      entry.writeUInt32LE(ENTRY.bytes);
      for (let more = first(snapshot, entry); more; more = next(snapshot, entry)) {
        const isCommand = SHELL.test(entry.toString('utf16le', ENTRY.name));
        found.push({
          pid: entry.readUInt32LE(ENTRY.pid),
          parent: entry.readUInt32LE(ENTRY.parent),
          isCommand,
          args: null,
        });
      }
      close(snapshot);
      return found;
    },
    activityOf(pid) {
      const [handle, counters] = [open(PROCESS_QUERY_LIMITED_INFORMATION, 0, pid), Buffer.alloc(IO_COUNTERS.bytes)];
      if (!handle) return NaN;
      const isKnown = count(handle, counters);
      close(handle);
      return isKnown ? sumAt(counters, IO_COUNTERS.activity) : NaN;
    },
  };
}

let table: ProcessTable | undefined;

export const systemProcesses = () => (table ??= process.platform === 'win32' ? ofWindows() : ofMacOS());
