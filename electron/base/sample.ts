/** Checksums of an ignored file's content, by which a copy of it is known. */
export interface Sample {
  /** For each section of a file's start, the checksums of its phrases. */
  sections: number[][];
  /** For a short text, the checksum of every line, which also tells a few rows that were picked from it. */
  lines?: number[];
  /** For a longer text, or a directory of unread files, what its lines or its names look like. */
  shapes?: number[];
  /** Some of its words with digits, and of a database's others. These tell its data in another format. */
  values?: number[];
  /** Beside `shapes`, the checksum of its end, which stays while it only grows. */
  end?: number;
}
