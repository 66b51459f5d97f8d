import { unzipSync, type UnzipFileInfo } from 'fflate';
import { toBytes } from '../../../base/byte-paths';
import { isNamedAsSettings } from '../../../snapshots';
import { readerOf, type Reader } from './parts';
import { isLockfile } from './record';

/** Unpacking holds up the engine, so settings and other files each get only this much. */
const ROOM_BYTES = 16 << 20;
const LARGEST_ZIP = 128 << 20;
const ZIP = 'PK\x03\x04';
const STORED_OR_DEFLATED = [0, 8];
const OFFICE_MANIFEST = '[Content_Types].xml';

/** The tags of all Office documents have the same ids, which look like keys. */
const withoutTags = (bytes: Buffer) => Buffer.from(bytes.toString('latin1').replace(/<[^<>]*>/g, '\n'), 'latin1');

/** The files in a zip archive, such as a bundle to deploy or a spreadsheet. Any other content has none. */
export function filesInZip(read: Reader, size: number): Reader[] {
  if (size > LARGEST_ZIP || read(0, ZIP.length) !== ZIP) return [];
  const content = Buffer.from(read(0, size), 'latin1');
  const room = { settings: ROOM_BYTES, others: ROOM_BYTES };
  const filter = ({ name, originalSize, compression }: UnzipFileInfo) => {
    const kind = isNamedAsSettings(toBytes(name)) ? 'settings' : 'others';
    if (originalSize > room[kind] || isLockfile(name) || !STORED_OR_DEFLATED.includes(compression)) return false;
    room[kind] -= originalSize;
    return true;
  };
  try {
    const files = unzipSync(content, { filter });
    const unpack = OFFICE_MANIFEST in files ? withoutTags : (bytes: Buffer) => bytes;
    return Object.values(files).map((bytes) => readerOf(unpack(Buffer.from(bytes))));
  } catch {
    // It is damaged or encrypted.
    return [];
  }
}
