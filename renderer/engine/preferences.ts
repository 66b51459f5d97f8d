import type { CSSProperties } from 'react';
import type { Preferences } from '../../shared/settings';
import { useEngine } from './connection';

export const usePreferences = <T>(select: (preferences: Preferences) => T): T =>
  useEngine((engine) => select(engine.workspace!.preferences));

/** The chosen font for CSS, with the bundled one behind it. */
export const fontStack = (family: string) =>
  `${family && `${JSON.stringify(family)}, `}"JetBrains Mono Variable", ui-monospace, monospace`;

/** The style for the box around a code editor. */
export function useEditorFont() {
  const { family, size } = usePreferences((preferences) => preferences.terminalFont);
  return { '--editor-font': fontStack(family), '--editor-size': `${size}px` } as CSSProperties;
}

export const loadBundledFont = () => document.fonts.load(`1em ${fontStack('')}`);
