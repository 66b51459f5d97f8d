import { nativeImage } from 'electron';
import { fileURLToPath } from 'node:url';

const FOLDER = new URL(/* @vite-ignore */ '../../resources/', import.meta.url);

/** Electron finds a file's `@2x` twin by itself. */
export const image = (name: 'icon' | 'tray' | 'tray-unread' | 'unread') =>
  nativeImage.createFromPath(fileURLToPath(new URL(`${name}.png`, FOLDER)));
