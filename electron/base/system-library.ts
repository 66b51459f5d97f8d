import { createRequire } from 'node:module';
import type Koffi from 'koffi';

/** For the system calls that Node lacks. Null stands for the C library, which this process has loaded already. */
export const loadLibrary = (name: string | null) =>
  (createRequire(import.meta.url)('koffi') as typeof Koffi).load(name);
