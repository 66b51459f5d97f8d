import { nativeImage } from 'electron';
import { fileURLToPath } from 'node:url';
import type { IMAGES } from '../../shared/desktop';

const FOLDER = new URL(/* @vite-ignore */ '../../resources/', import.meta.url);

/** Electron finds a file's `@2x` twin by itself. */
export const image = (name: (typeof IMAGES)[number]) =>
  nativeImage.createFromPath(fileURLToPath(new URL(`${name}.png`, FOLDER)));
