import { candidatesIn, encodedIn, fingerprint, headOf, isBinary, linesIn, READ_BYTES } from './fingerprints';
import { partsOf, textOf } from './parts';
import type { Reader } from './reader';
import type { IgnoredContent } from './rows';

const LEAST_LINES = 3;

/** What a file has of the ignored file `from`, which is null if it could not be searched. It counts if `least` of its `texts` are new to the branch. */
export interface Match {
  from: string | null;
  texts: string[];
  least: number;
  /** Of a key or a password in a text file. */
  line?: number;
}

export const linesBefore = (text: string, at: number) => text.slice(0, at).split('\n').length - 1;

function indexBy(rows: IgnoredContent[], keysOf: (row: IgnoredContent) => string[]) {
  const index = new Map<string, IgnoredContent>();
  for (const row of rows) for (const key of keysOf(row)) if (!index.has(key)) index.set(key, row);
  return index;
}

/** Finds what a text has of a project's ignored files. */
export class Matcher {
  readonly #byHead: Map<string, IgnoredContent>;
  readonly #byValue: Map<string, IgnoredContent>;
  readonly #byLine: Map<string, IgnoredContent>;

  #plainKeys: Promise<string[]> | undefined;

  /** `listKeys` gives some of the keys themselves, for a database, which joins its columns without a gap. */
  constructor(
    contents: IgnoredContent[],
    private readonly listKeys = async (): Promise<string[]> => [],
  ) {
    const rows = contents.toSorted((a, b) => a.path.length - b.path.length);
    this.#byHead = indexBy(rows, ({ isPrivate, head, size }) => (isPrivate ? [head, String(size)] : []));
    this.#byValue = indexBy(rows, ({ secrets }) => secrets);
    this.#byLine = indexBy(rows, ({ lines }) => lines);
  }

  /** `onText` hears of all the text that is read, so that no archive has to be unpacked again. */
  async inFile(content: Reader, onText?: (text: string) => void): Promise<Match[]> {
    const start = content.read(0, READ_BYTES);
    const [matches, isText] = [this.#byStart(start), !isBinary(start)];
    let line = 1;
    let isPacked = false;
    for await (const { bytes: part, hasText, startsInner, isUnread } of partsOf(content)) {
      if (isUnread && this.#byValue.size > 0) matches.push({ from: null, texts: [], least: 0 });
      isPacked ||= startsInner;
      if (startsInner) matches.push(...this.#byStart(part));
      if (!hasText) continue;
      const hasLines = isText && !isPacked;
      const plain = textOf(part);
      onText?.(plain);
      if (hasLines && this.#byValue.size === 0) continue;
      // Among other bytes, a file can start anywhere.
      if (!hasLines) matches.push(...this.#byStart(plain));
      const joined = hasLines ? [] : (await (this.#plainKeys ??= this.listKeys())).filter((key) => part.includes(key));
      for (const { from, text, at } of this.keysIn([plain, ...joined].join('\n')))
        matches.push({
          from,
          texts: [text],
          least: 1,
          ...(hasLines && { line: line + linesBefore(part, at) }),
        });
      line += linesBefore(part, READ_BYTES);
    }
    return matches;
  }

  /** For a file that cannot be read. */
  bySize(size: number): Match[] {
    return this.#whole(String(size));
  }

  /** The known keys and passwords in a text, each as it is written there. Of wrapped base64, that is the first line. */
  keysIn(text: string): { from: string; text: string; at: number }[] {
    if (this.#byValue.size === 0) return [];
    const find = (value: string, written: string) => {
      const from = this.#byValue.get(fingerprint(value))?.path;
      return from ? { from, text: written, at: text.indexOf(written) } : [];
    };
    return [
      ...candidatesIn(text).flatMap((value) => find(value, value)),
      ...encodedIn(text).flatMap(([encoded, plain]) =>
        candidatesIn(plain).flatMap((value) => find(value, encoded.split(/\s/, 1)[0]!)),
      ),
    ];
  }

  #byStart(start: string): Match[] {
    return [...this.#whole(headOf(start)), ...this.#lines(start)];
  }

  #whole(key: string | undefined): Match[] {
    const row = key && this.#byHead.get(key);
    return row ? [{ from: row.path, texts: [], least: 0 }] : [];
  }

  #lines(text: string): Match[] {
    const shared = new Map<IgnoredContent, string[]>();
    for (const line of this.#byLine.size > 0 ? linesIn(text) : []) {
      const row = this.#byLine.get(fingerprint(line));
      if (row) shared.set(row, [...(shared.get(row) ?? []), line]);
    }
    return [...shared].flatMap(([{ path: from, lines }, texts]) => {
      const least = Math.max(LEAST_LINES, Math.floor(lines.length / 2) + 1);
      return texts.length >= least ? { from, texts, least } : [];
    });
  }
}
