// The package's own stream unpacks all of its input at once, which can be gigabytes. These go a block at a time.
declare module 'unbzip2-stream/lib/bit_iterator.js' {
  export interface Bits {
    bytesRead: number;
  }
  export default function bitIterator(nextBuffer: () => Buffer): Bits;
}

declare module 'unbzip2-stream/lib/bzip2.js' {
  import type { Bits } from 'unbzip2-stream/lib/bit_iterator.js';

  const bzip2: {
    /** Gives the size of a block in 100 KB. */
    header(bits: Bits): number;
    /** Gives the checksum so far, or null at the stream's end. */
    decompress(bits: Bits, write: (byte: number) => void, room: Int32Array, size: number, crc: number): number | null;
  };
  export default bzip2;
}
