import { readFile, readlink } from 'node:fs/promises';
import { homedir } from 'node:os';
import { idsIn } from './proc';
import { listProcesses } from './process-list';
import { runProgram } from './run';

interface Owner {
  /** The value of the marking variable in the process that listens. */
  mark: string;
  group: number;
}

/** A TCP port that can be reached over loopback. */
export interface Listener {
  port: number;
  onIpv4: boolean;
  /** Null for a process with no mark, or where the system does not tell. */
  owner: Owner | null;
}

/** `holder` is a socket's inode on Linux, and a process id elsewhere. */
type Socket = Omit<Listener, 'owner'> & { holder: string };

const LIST_MS = 10_000;
const ON_IPV4 = /^(0+|0100007F|\*|0\.0\.0\.0|127\.0\.0\.1|\[::\])$/;
const ON_IPV6 = /^(0{24}01000000|\[::1\])$/;

const socketAt = (address: string, port: number, holder: string): Socket[] =>
  ON_IPV4.test(address) || ON_IPV6.test(address) ? [{ port, holder, onIpv4: ON_IPV4.test(address) }] : [];

/** Reads `/proc/net/tcp` and `tcp6`, in which state 0A is listening. */
export const parseProcNet = (text: string) =>
  [...text.matchAll(/^\s*\d+: (\w+):(\w+) \S+ 0A(?:\s+\S+){5}\s+(\d+)/gm)].flatMap(([, address, port, inode]) =>
    socketAt(address!, parseInt(port!, 16), inode!),
  );

/** Reads `lsof -F pn`, which gives a process and then its sockets. */
export const parseLsof = (text: string) =>
  text
    .split(/^p/m)
    .flatMap((record) =>
      [...record.matchAll(/^n(.+):(\d+)$/gm)].flatMap(([, address, port]) =>
        socketAt(address!, Number(port), String(parseInt(record))),
      ),
    );

/** Reads Windows' `netstat -ano`. The state's name is translated, but only a listening socket has no remote port. */
export const parseNetstat = (text: string) =>
  [...text.matchAll(/^\s*TCP\s+(\S+):(\d+)\s+\S+:0\s.*?(\d+)\s*$/gm)].flatMap(([, address, port, pid]) =>
    socketAt(address!, Number(port), pid!),
  );

const read = (file: string) => readFile(file, 'latin1').catch(() => '');

async function printed(command: string, ...args: string[]) {
  const options = { cwd: homedir(), env: process.env, timeoutMs: LIST_MS, expect: [0, 1] };
  return (await runProgram(command, args, options)).output.toString();
}

async function listSockets(): Promise<Socket[]> {
  if (process.platform === 'linux') return parseProcNet((await read('/proc/net/tcp')) + (await read('/proc/net/tcp6')));
  if (process.platform === 'win32') return parseNetstat(await printed('netstat', '-ano'));
  return parseLsof(await printed('/usr/sbin/lsof', '-nP', '-iTCP', '-sTCP:LISTEN', '-Fpn'));
}

async function holdersOf(pid: number): Promise<string[]> {
  if (process.platform !== 'linux') return [String(pid)];
  const links = idsIn(`/proc/${pid}/fd`).map((descriptor) => readlink(`/proc/${pid}/fd/${descriptor}`).catch(() => ''));
  return (await Promise.all(links)).flatMap((link) => /^socket:\[(\d+)\]$/.exec(link)?.[1] ?? []);
}

/** Lists the listening ports with their marked processes. Finding those is slow, so it is done once a socket. */
export class Listeners {
  #owners = new Map<string, Owner | null>();

  constructor(private readonly variable: string) {}

  async list(): Promise<Listener[]> {
    const sockets = await listSockets();
    const isNew = sockets.some(({ holder }) => !this.#owners.has(holder));
    const found = isNew && process.platform !== 'win32' ? await this.#findOwners() : null;
    this.#owners = new Map(
      sockets.map(({ holder }) => [holder, found?.get(holder) ?? this.#owners.get(holder) ?? null]),
    );
    return sockets.map(({ holder, ...socket }) => ({ ...socket, owner: this.#owners.get(holder) ?? null }));
  }

  async #findOwners() {
    const owners = new Map<string, Owner>();
    const prefix = `${this.variable}=`;
    for (const { pid, group, environment } of await listProcesses()) {
      const mark = (await environment()).find((pair) => pair.startsWith(prefix))?.slice(prefix.length);
      // An engine that was started from a session's terminal carries that session's mark.
      if (!mark || pid === process.pid) continue;
      for (const holder of await holdersOf(pid)) owners.set(holder, { mark, group });
    }
    return owners;
  }
}
