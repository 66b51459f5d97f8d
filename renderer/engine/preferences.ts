import type { Preferences } from '../../shared/settings';
import { useEngine } from './connection';

export const usePreferences = <T>(select: (preferences: Preferences) => T): T =>
  useEngine((engine) => select(engine.workspace!.preferences));

/** The chosen font for CSS, with the bundled one behind it. */
export const fontStack = (family: string) =>
  `${family && `${JSON.stringify(family)}, `}"JetBrains Mono Variable", ui-monospace, monospace`;

export const loadBundledFont = () => document.fonts.load(`1em ${fontStack('')}`);
