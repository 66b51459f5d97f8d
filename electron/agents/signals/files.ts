import { closeSync, existsSync, fstatSync, openSync, readdirSync, readFileSync, readSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { z } from 'zod';
import { MAX_TRANSCRIPT_LINE_BYTES } from '../../../shared/limits';
import { readConfigText } from '../../base/jsonc';
import { reportSkipped } from './stream-lines';

/** A resumed conversation's log can be huge, and only its end can be new. */
const MAX_BACKLOG_BYTES = 16 * 1024 * 1024;
const CHUNK_BYTES = 1024 * 1024;
const NEWLINE = 0x0a;

const stamped = z.object({ timestamp: z.string(), uuid: z.string().optional(), id: z.string().optional() });

/** An agent's files may be missing, half written or unreadable at any moment; the next poll tries again. */
export function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export const listFolder = (folder: string): string[] => attempt(() => readdirSync(folder)) ?? [];
export const parseJson = (text: string): unknown => attempt(() => JSON.parse(text));
export const readText = (file: string): string => attempt(() => readConfigText(file)) ?? '';
export const readJson = (file: string): unknown => attempt(() => JSON.parse(readFileSync(file, 'utf8')));

/** The folder that an agent's `variable` names, or else `name` in the home folder. */
export function agentFolder(request: { cwd: string; env: Record<string, string> }, variable: string, name: string) {
  const { cwd, env } = request;
  const home = env[process.platform === 'win32' ? 'USERPROFILE' : 'HOME'] || os.homedir();
  return path.resolve(cwd, env[variable] || path.join(home, name));
}

/** The folders in which an agent looks for a project's settings, from the top of the checkout down to `cwd`. */
export function projectFolders(cwd: string): string[] {
  const isTop = existsSync(path.join(cwd, '.git')) || path.dirname(cwd) === cwd;
  return [...(isTop ? [] : projectFolders(path.dirname(cwd))), cwd];
}

/** Reads the whole lines that a file gains, apart from those over the limit. */
export class LineTail {
  #inode: bigint | undefined;
  #offset = 0;
  /** An unfinished line stays on disk, so it costs no memory however long it grows. */
  #lineStart = 0;

  constructor(readonly file: string) {}

  /** `replaced` says that the file was rewritten, and the lines are from its start again. */
  read(): { lines: string[]; replaced: boolean } {
    const descriptor = attempt(() => openSync(this.file, 'r'));
    if (descriptor === undefined) return { lines: [], replaced: false };
    const result = attempt(() => this.#readFrom(descriptor));
    closeSync(descriptor);
    return result ?? { lines: [], replaced: false };
  }

  #readFrom(descriptor: number) {
    const stats = fstatSync(descriptor, { bigint: true });
    const size = Number(stats.size);
    const replaced = this.#inode !== undefined && (stats.ino !== this.#inode || size < this.#offset);
    if (replaced || this.#inode === undefined) this.#lineStart = this.#offset = Math.max(0, size - MAX_BACKLOG_BYTES);
    this.#inode = stats.ino;
    const lines: string[] = [];
    while (this.#offset < size) {
      const start = this.#offset;
      const chunk = readRange(descriptor, start, Math.min(size, start + CHUNK_BYTES));
      if (chunk.length === 0) break;
      for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, at + 1)) {
        const [from, to] = [this.#lineStart, start + at];
        if (from >= start) lines.push(chunk.toString('utf8', from - start, at));
        else if (to - from <= MAX_TRANSCRIPT_LINE_BYTES) lines.push(readRange(descriptor, from, to).toString());
        else reportSkipped(this.file);
        this.#lineStart = to + 1;
      }
      this.#offset += chunk.length;
    }
    return { lines, replaced };
  }
}

function readRange(descriptor: number, from: number, to: number) {
  const buffer = Buffer.allocUnsafe(to - from);
  return buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, from));
}

/** Reads each record of a JSON Lines log once, leaving out those stamped before `since` or not at all. */
export class RecordTail {
  #lines: LineTail | undefined;
  readonly #seen = new Set<string>();

  constructor(
    /** Returns the file once it exists. */
    private readonly locate: () => string | undefined,
    public since: number,
  ) {}

  get file(): string | undefined {
    return this.#lines?.file;
  }

  read(): { records: unknown[]; replaced: boolean } {
    if (!this.#lines) {
      const file = this.locate();
      if (!file) return { records: [], replaced: false };
      this.#lines = new LineTail(file);
    }
    const { lines, replaced } = this.#lines.read();
    const records = lines.flatMap((line) => {
      const record = parseJson(line);
      const fields = stamped.safeParse(record).data;
      if (!fields || !(Date.parse(fields.timestamp) >= this.since)) return [];
      const key = fields.uuid ?? fields.id ?? `${fields.timestamp} ${line.length}`;
      if (replaced && this.#seen.has(key)) return [];
      this.#seen.add(key);
      return [record];
    });
    return { records, replaced };
  }
}
