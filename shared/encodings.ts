/** Stands in a file's text for a byte that its encoding cannot read. It is plain text, so a prompt can quote it. */
export const byteLabel = (byte: number) => `⟨\\x${byte.toString(16).toUpperCase().padStart(2, '0')}⟩`;

/** Its group is the label without the brackets. */
export const BYTE_LABEL = /⟨(\\x[0-9A-F]{2})⟩/g;

/** The encoding that is asked for a file. A byte order mark overrules it. */
export interface DeclaredEncoding {
  name: string;
  /** The user, or git's `working-tree-encoding`. */
  by: 'user' | 'attribute';
  known: boolean;
}

/** What a file's card offers, by the names of `TextDecoder`. */
export const ENCODINGS: Record<string, string> = {
  'utf-8': 'UTF-8',
  'utf-16le': 'UTF-16 LE',
  'utf-16be': 'UTF-16 BE',
  'windows-1252': 'Western (Latin-1, Windows-1252)',
  'iso-8859-15': 'Western (ISO 8859-15)',
  macintosh: 'Western (Mac Roman)',
  'windows-1256': 'Arabic (Windows-1256)',
  'windows-1257': 'Baltic (Windows-1257)',
  'windows-1250': 'Central European (Windows-1250)',
  'iso-8859-2': 'Central European (ISO 8859-2)',
  gb18030: 'Chinese (GBK, GB18030)',
  big5: 'Chinese (Big5)',
  'windows-1251': 'Cyrillic (Windows-1251)',
  'iso-8859-5': 'Cyrillic (ISO 8859-5)',
  'koi8-r': 'Cyrillic (KOI8-R)',
  'koi8-u': 'Cyrillic (KOI8-U)',
  ibm866: 'Cyrillic (CP866)',
  'windows-1253': 'Greek (Windows-1253)',
  'iso-8859-7': 'Greek (ISO 8859-7)',
  'windows-1255': 'Hebrew (Windows-1255)',
  shift_jis: 'Japanese (Shift JIS)',
  'euc-jp': 'Japanese (EUC-JP)',
  'iso-2022-jp': 'Japanese (ISO-2022-JP)',
  'euc-kr': 'Korean (EUC-KR)',
  'windows-874': 'Thai (Windows-874)',
  'windows-1254': 'Turkish (Windows-1254)',
  'windows-1258': 'Vietnamese (Windows-1258)',
};
