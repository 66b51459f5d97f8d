import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { Serial } from '../serial';
import { whenFree } from '../when-free';

/** What a session keeps that is too bulky for the database. It expires with the snapshots. */
export class SessionFiles {
  readonly #turns = new Serial();

  constructor(private readonly folder: string) {}

  read(name: string): Promise<string | null> {
    return this.#turns.run(() => readFile(path.join(this.folder, name), 'utf8').catch(() => null));
  }

  /** Resolves to the file's path. */
  write(name: string, content: string | Buffer): Promise<string> {
    return this.#turns.run(async () => {
      const file = path.join(this.folder, name);
      await mkdir(this.folder, { recursive: true, mode: 0o700 });
      await writeFile(`${file}.new`, content);
      await whenFree(() => rename(`${file}.new`, file));
      return file;
    });
  }

  remove(): Promise<void> {
    return this.#turns.run(() => rm(this.folder, { recursive: true, force: true }));
  }
}
