import { isUtf8 } from 'node:buffer';
import { byteLabel } from '../../shared/encodings';

const MARKS = { 'utf-8': 'efbbbf', 'utf-16le': 'fffe', 'utf-16be': 'feff' };

/** Names that git takes and `TextDecoder` does not, or takes otherwise. Git's UTF-16 must have a byte order mark. */
const GIT_NAMES: [RegExp, string][] = [
  [/^utf-?(8|16|16[lb]e-bom)$/, 'utf-8'],
  [/^utf16([lb]e)$/, 'utf-16$1'],
  [/^latin-(\d)$/, 'latin$1'],
  [/^euc(jp|kr)$/, 'euc-$1'],
  [/^cp874$/, 'windows-874'],
  [/^cp932$/, 'shift_jis'],
  [/^cp936$/, 'gbk'],
  [/^cp949$/, 'euc-kr'],
  [/^cp950$/, 'big5'],
];

/** In text of one character a byte: a whole UTF-8 sequence, or else, in the group, a byte that is part of none. */
const SEQUENCE_OR_STRAY =
  /(?:[\xc2-\xdf]|\xe0[\xa0-\xbf]|[\xe1-\xec\xee\xef][\x80-\xbf]|\xed[\x80-\x9f]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf])[\x80-\xbf]|([\x80-\xff])/g;

/** How far git looks for a NUL. */
const BINARY_PROBE = 8000;
const LABELS = Array.from({ length: 256 }, (_, byte) => byteLabel(byte));
const labelOf = (character: string) => LABELS[character.charCodeAt(0)]!;

export interface Decoded {
  text: string;
  encoding: string;
  /** Some bytes could not be read, and stand in the text as labels. */
  labelled: boolean;
}

/** `TextDecoder`'s own name for an encoding, or null if it has none. */
export function encodingNamed(given: string): string | null {
  const name = GIT_NAMES.reduce((each, [from, to]) => each.replace(from, to), given.trim().toLowerCase());
  try {
    return new TextDecoder(name).encoding;
  } catch {
    return null;
  }
}

export const isUtf16 = (encoding: string | undefined) => !!encoding?.startsWith('utf-16');

export const markedEncoding = (bytes: Buffer) =>
  Object.entries(MARKS).find(([, mark]) => bytes.toString('hex', 0, 3).startsWith(mark))?.[0];

/** A file's text by its byte order mark, or else by `declared`. Null for a binary file. */
export function decodeFile(bytes: Buffer, declared = 'utf-8'): Decoded | null {
  const marked = markedEncoding(bytes);
  const encoding = marked ?? declared;
  if (isUtf16(encoding)) {
    const decoded = decodeUtf16(bytes.subarray(marked ? 2 : 0), encoding);
    return decoded.text.slice(0, BINARY_PROBE).includes('\0') ? null : decoded;
  }
  if (bytes.subarray(0, BINARY_PROBE).includes(0)) return null;
  return encoding === 'utf-8' ? decodeUtf8(bytes) : decodeLegacy(bytes, encoding);
}

function decoderOf(encoding: string) {
  const decoder = new TextDecoder(encoding, { ignoreBOM: true });
  // Unless it streams, Node 20 reads Windows-1252 as ISO 8859-1, which has no euro sign and no curly quotes.
  return (bytes: Buffer) => decoder.decode(bytes, { stream: true }) + decoder.decode();
}

export function decodeUtf8(bytes: Buffer): Decoded {
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  if (isUtf8(bytes)) return { text: decoder.decode(bytes), encoding: 'utf-8', labelled: false };
  const text = bytes
    .toString('latin1')
    .replace(SEQUENCE_OR_STRAY, (found, stray: string | undefined, at: number) =>
      stray ? labelOf(stray) : decoder.decode(bytes.subarray(at, at + found.length)),
    );
  return { text, encoding: 'utf-8', labelled: true };
}

/** Each pair of bytes gives one unit of the text, so a replacement's place names its bytes. */
function decodeUtf16(bytes: Buffer, encoding: string): Decoded {
  const even = bytes.length - (bytes.length % 2);
  const read = decoderOf(encoding)(bytes.subarray(0, even));
  const labels = (from: number) => Array.from(bytes.subarray(from, from + 2), byteLabel).join('');
  const text = read.replaceAll('\ufffd', (_, at: number) => labels(2 * at)) + labels(even);
  return { text, encoding, labelled: text !== read };
}

/** After a bad byte nothing says where the next character starts, so its whole line is labelled, apart from ASCII. */
function decodeLegacy(bytes: Buffer, encoding: string): Decoded {
  const decode = decoderOf(encoding);
  const whole = decode(bytes);
  if (!whole.includes('\ufffd')) return { text: whole, encoding, labelled: false };
  const text = bytes.toString('latin1').replace(/[^\n]+/g, (raw, at: number) => {
    const line = decode(bytes.subarray(at, at + raw.length));
    return line.includes('\ufffd') ? raw.replace(/[^\t\r -~]/g, labelOf) : line;
  });
  return { text, encoding, labelled: true };
}
