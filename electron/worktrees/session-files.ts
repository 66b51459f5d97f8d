import { readFileSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, rmdir } from 'node:fs/promises';
import path from 'node:path';
import { writeAtomically } from '../base/atomic-write';
import { Serial } from '../base/serial';

/** The folder that holds files which may exist nowhere else. */
export const SET_ASIDE = 'set-aside';

/** What a session keeps that is too bulky for the database. It expires with the snapshots. */
export class SessionFiles {
  readonly #turns = new Serial();

  constructor(private readonly folder: string) {}

  read(name: string): Promise<string | null> {
    return this.#turns.run(() => readFile(path.join(this.folder, name), 'utf8').catch(() => null));
  }

  /** For a small file, where an answer cannot be awaited. */
  readNow(name: string): string | null {
    try {
      return readFileSync(this.pathOf(name), 'utf8');
    } catch {
      return null;
    }
  }

  pathOf(name: string): string {
    return path.join(this.folder, name);
  }

  /** Null if there is no such file, or a power cut has left only a part of it. */
  readJson<T>(name: string): Promise<T | null> {
    return this.read(name)
      .then((text) => JSON.parse(text ?? 'null') as T | null)
      .catch(() => null);
  }

  /** Resolves to the file's path. */
  write(name: string, content: string | Buffer): Promise<string> {
    return this.#turns.run(async () => {
      const file = path.join(this.folder, name);
      await mkdir(this.folder, { recursive: true, mode: 0o700 });
      await writeAtomically(file, content);
      return file;
    });
  }

  /** Spares what is set aside, which goes only on the user's word. */
  remove(): Promise<void> {
    return this.#turns.run(async () => {
      const names = await readdir(this.folder).catch((): string[] => []);
      for (const name of names) if (name !== SET_ASIDE) await rm(this.pathOf(name), { recursive: true, force: true });
      await rmdir(this.folder).catch(() => {});
    });
  }
}
