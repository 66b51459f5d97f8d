import { unzipSync, type UnzipFileInfo } from 'fflate';
import { toBytes } from '../../../base/byte-paths';
import { isNamedAsSettings } from '../../../snapshots';
import { isLockfile } from './record';

/** Unpacking holds up the engine, so settings and other files each get only this much. */
const ROOM_BYTES = 16 << 20;
const STORED_OR_DEFLATED = [0, 8];

/** The files in a zip archive, such as a bundle to deploy or a spreadsheet. Any other content has none. */
export function filesInZip(content: Buffer): Buffer[] {
  if (content.toString('latin1', 0, 4) !== 'PK\x03\x04') return [];
  const room = { settings: ROOM_BYTES, others: ROOM_BYTES };
  const filter = ({ name, originalSize, compression }: UnzipFileInfo) => {
    const kind = isNamedAsSettings(toBytes(name)) ? 'settings' : 'others';
    if (originalSize > room[kind] || isLockfile(name) || !STORED_OR_DEFLATED.includes(compression)) return false;
    room[kind] -= originalSize;
    return true;
  };
  try {
    return Object.values(unzipSync(content, { filter })).map((bytes) => Buffer.from(bytes));
  } catch {
    // It is damaged or encrypted.
    return [];
  }
}
