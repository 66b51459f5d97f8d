import fs from 'node:fs';

/** What tells a moved file from a new one after a restart or a crash. */
export interface SpanStart {
  /** When the last capture that may have begun a turn was taken. */
  since: number;
  /** Of the ignored paths. */
  identities: string[];
}

/** Keeps the identities as its lines and `since` as its time, so that most captures cost one call and no write. */
export class SpanFile {
  #saved?: string;

  constructor(private readonly file: string) {}

  load(): SpanStart | undefined {
    try {
      return { since: fs.statSync(this.file).mtimeMs, identities: fs.readFileSync(this.file, 'utf8').split('\n') };
    } catch {
      return undefined;
    }
  }

  save({ since, identities }: SpanStart): void {
    const text = identities.join('\n');
    try {
      if (text !== this.#saved) fs.writeFileSync(this.file, text);
      fs.utimesSync(this.file, since / 1000, since / 1000);
      this.#saved = text;
    } catch {
      // The disk is full, or the file was pruned. The next capture writes it again.
      this.#saved = undefined;
    }
  }
}
