import { createRequire } from 'node:module';
import type * as Xattr from '@napi-rs/xattr';

/** Reads and writes attributes apart from the engine's own calls. It is loaded on use, since Windows has no build of it. */
export const xattr = () => createRequire(import.meta.url)('@napi-rs/xattr') as typeof Xattr;
