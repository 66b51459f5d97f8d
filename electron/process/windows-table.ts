// The layouts are for 64 bits. A program of 32 bits has such a PEB too.
import { loadLibrary } from '../base/system-library';
import { sumAt, type Process, type ProcessTable } from './process-table';

const TH32CS_SNAPPROCESS = 2;
const PROCESS_QUERY_LIMITED_INFORMATION = 0x1000;
const PROCESS_VM_READ = 0x10;
/** `PROCESSENTRY32W` */
const ENTRY = { bytes: 568, pid: 8, parent: 32, name: 44 };
/** Of `IO_COUNTERS`: `OtherOperationCount`, which counts deletions and renames, and `WriteTransferCount`. */
const IO_COUNTERS = { bytes: 48, written: [16, 32] };
/** `PROCESS_BASIC_INFORMATION` */
const BASIC_INFO = { kind: 0, bytes: 48, peb: 8 };
const PEB = { bytes: 0x28, parameters: 0x20 };
/** `RTL_USER_PROCESS_PARAMETERS` */
const PARAMETERS = { bytes: 0x3f8, folderBytes: 0x38, folder: 0x40, environment: 0x80, environmentBytes: 0x3f0 };
const MOST_BYTES = 1024 * 1024;
/** Tool servers are started through `cmd`. */
const SHELL = /^(bash|sh|pwsh|powershell)\.exe\0/i;

/** A process keeps the id of a parent that has ended, and Windows soon gives that to a younger one. */
export function withoutEndedParents(processes: Process[]): Process[] {
  const starts = new Map<number | null, number>(processes.map(({ pid, startedAt }) => [pid, startedAt]));
  return processes.map((one) =>
    (starts.get(one.parent) ?? Infinity) > one.startedAt ? { ...one, parent: null } : one,
  );
}

export function windowsTable(): ProcessTable {
  const kernel = loadLibrary('kernel32.dll');
  const takeSnapshot = kernel.func('intptr_t CreateToolhelp32Snapshot(uint32_t, uint32_t)');
  const first = kernel.func('int Process32FirstW(intptr_t, void *)');
  const next = kernel.func('int Process32NextW(intptr_t, void *)');
  const open = kernel.func('intptr_t OpenProcess(uint32_t, int, uint32_t)');
  const count = kernel.func('int GetProcessIoCounters(intptr_t, void *)');
  const times = kernel.func('int GetProcessTimes(intptr_t, void *, void *, void *, void *)');
  const readMemory = kernel.func('int ReadProcessMemory(intptr_t, uint64_t, void *, size_t, void *)');
  const close = kernel.func('int CloseHandle(intptr_t)');
  const query = loadLibrary('ntdll.dll').func('int NtQueryInformationProcess(intptr_t, int, void *, uint32_t, void *)');

  function ask<T>(pid: number, read: (handle: number) => T, rights = 0): T | undefined {
    const handle = open(PROCESS_QUERY_LIMITED_INFORMATION | rights, 0, pid);
    if (!handle) return undefined;
    try {
      return read(handle);
    } finally {
      close(handle);
    }
  }

  function startOf(handle: number) {
    const [created, unused] = [Buffer.alloc(8), Buffer.alloc(8)];
    return times(handle, created, unused, unused, unused) ? sumAt(created, [0]) : 0;
  }

  function detailsOf(handle: number) {
    /** Reads what a pointer in `from` leads to. What cannot be read is zeros. */
    const follow = (from: Buffer, offset: number, length: number) => {
      const bytes = Buffer.alloc(Math.min(length, MOST_BYTES));
      return readMemory(handle, from.readBigUInt64LE(offset), bytes, bytes.length, null) ? bytes : bytes.fill(0);
    };
    const info = Buffer.alloc(BASIC_INFO.bytes);
    query(handle, BASIC_INFO.kind, info, info.length, null);
    const parameters = follow(follow(info, BASIC_INFO.peb, PEB.bytes), PEB.parameters, PARAMETERS.bytes);
    const strings = (offset: number, length: number) =>
      follow(parameters, offset, length).toString('utf16le').split('\0').filter(Boolean);
    return {
      environment: strings(PARAMETERS.environment, sumAt(parameters, [PARAMETERS.environmentBytes])),
      folder: strings(PARAMETERS.folder, parameters.readUInt16LE(PARAMETERS.folderBytes))[0],
    };
  }

  return {
    list() {
      const [snapshot, entry] = [takeSnapshot(TH32CS_SNAPPROCESS, 0), Buffer.alloc(ENTRY.bytes)];
      const found: Process[] = [];
      entry.writeUInt32LE(ENTRY.bytes);
      for (let more = first(snapshot, entry); more; more = next(snapshot, entry)) {
        const [pid, parent] = [entry.readUInt32LE(ENTRY.pid), entry.readUInt32LE(ENTRY.parent)];
        const isCommand = SHELL.test(entry.toString('utf16le', ENTRY.name));
        found.push({ pid, parent, startedAt: ask(pid, startOf) ?? 0, isCommand });
      }
      close(snapshot);
      return withoutEndedParents(found);
    },
    countsOf(pid) {
      const counters = Buffer.alloc(IO_COUNTERS.bytes);
      const isKnown = ask(pid, (handle) => count(handle, counters));
      return { written: isKnown ? sumAt(counters, IO_COUNTERS.written) : NaN, ran: 0 };
    },
    detailsOf: (pid) => ask(pid, detailsOf, PROCESS_VM_READ) ?? { environment: [] },
  };
}
