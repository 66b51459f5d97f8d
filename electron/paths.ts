import { homedir } from 'node:os';
import path from 'node:path';

export const expandHome = (file: string) => file.replace(/^~(?=$|[\\/])/, () => homedir());

/** Whether `inner` is `outer` or lies below it. */
export function contains(outer: string, inner: string): boolean {
  const relative = path.relative(outer, inner);
  return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative);
}
