import nodeFs from 'node:fs';
import { createRequire } from 'node:module';

/** For the user's folders. Electron's own `fs` would show a file that ends in `.asar` as a directory. */
export const fs = process.versions.electron ? (createRequire(import.meta.url)('original-fs') as typeof nodeFs) : nodeFs;
