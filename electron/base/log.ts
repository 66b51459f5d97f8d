import { appendFileSync, renameSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { dataFolder } from './data-folder';

/** For the log, and again for the one before it. */
export const MAX_LOG_BYTES = 512 * 1024;
const MAX_CAUSES = 4;
const MAX_FRAMES = 20;
const CODE_FOLDER = path.dirname(fileURLToPath(import.meta.url));

/** Only numbers can be filled in, so no caller can put a user's text in the log: log`ended ${count} turns`. */
export function log(words: TemplateStringsArray, ...numbers: number[]): void {
  append(String.raw(words, ...numbers));
}

/** From now on, what this process passes to `console.error` is also logged. */
export function logFaults(version: string): void {
  const print = console.error;
  console.error = (...values: unknown[]) => {
    append(`fault: ${values.map((value) => describeFault(value)).join(', ')}`);
    print(...values);
  };
  const { node, electron } = process.versions;
  const runtime = electron ? `Electron ${electron}` : `Node ${node}`;
  append(`starting Turnwise ${version} on ${runtime}, ${process.platform} ${process.arch}`);
}

export function logFailedStart(error: unknown): void {
  append(`could not start: ${describeFault(error)}`);
}

/**
 * An error's class, codes and stack. Its message is left out: that can quote a prompt, a command line or a key, and
 * no filter knows every shape of those.
 */
export function describeFault(error: unknown, depth = 0): string {
  if (!(error instanceof Error)) return `a ${typeof error}`;
  const { code, syscall } = error as NodeJS.ErrnoException;
  const facts = [
    error.constructor.name,
    /^(E[A-Z\d]{2,14}|(ERR|SQLITE)_[A-Z_]{2,40})$/.exec(String(code))?.[0],
    /^[a-z]{2,12}\b/.exec(syscall ?? '')?.[0],
    /^`?(git [a-z-]{2,20})`? failed/.exec(error.message)?.[1],
  ];
  const lines = [facts.filter(Boolean).join(' '), ...framesOf(error)];
  if (error.cause && depth < MAX_CAUSES) lines.push(`  caused by ${describeFault(error.cause, depth + 1)}`);
  return lines.join('\n');
}

/** Without their folders, which name the user. A message can hold a pasted stack, whose lines are no frames. */
function framesOf({ stack = '', message }: Error): string[] {
  const lines = stack.split('\n').filter((line) => !message.includes(line));
  const frames = lines.flatMap((line) => {
    const [, name = '', place = ''] =
      /^ {4}at (?:([\w$.#<> ]{1,80}) \(|async )?(.{1,1000}:\d+:\d+)\)?$/.exec(line) ?? [];
    if (place.startsWith('node:')) return `    at ${name} (${place})`;
    const own = [CODE_FOLDER, new URL('.', import.meta.url).href].some((folder) => place.startsWith(folder));
    return own || /[/\\]node_modules[/\\]/.test(place) ? `    at ${name} (${path.basename(place)})` : [];
  });
  return frames.slice(0, MAX_FRAMES);
}

/** Written at once, so that the last words before a crash are there. */
function append(text: string) {
  const { log: file } = dataFolder();
  const entry = `${new Date().toISOString()} [${process.pid}] ${text}\n`;
  try {
    const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
    if (size > MAX_LOG_BYTES) rmSync(file);
    else if (size + Buffer.byteLength(entry) > MAX_LOG_BYTES) renameSync(file, `${file}.1`);
    appendFileSync(file, entry, { mode: 0o600 });
  } catch {
    // A full disk must not turn one fault into two.
  }
}
