import type { ITheme } from '@xterm/xterm';
import type { Preferences } from '../../../shared/settings';
import { BASE_COLORS, type Theme } from '../../../shared/theme';
import { fontStack } from '../../engine/preferences';

export const fontOptions = ({ family, size }: Preferences['terminalFont']) => ({
  fontFamily: fontStack(family),
  fontSize: size,
});

const matchColors = (match: string, active: string) => ({
  matchBackground: match,
  matchOverviewRuler: match,
  activeMatchBackground: match,
  activeMatchBorder: active,
  activeMatchColorOverviewRuler: active,
});

export const MATCH_COLORS = { dark: matchColors('#54431f', '#f2bd5c'), light: matchColors('#fbe7b5', '#8a5700') };

const PALETTES: Record<Theme, ITheme> = {
  dark: {
    selectionBackground: '#8ea2ff55',
    black: '#2a2c31',
    red: '#ff8585',
    green: '#5fd08a',
    yellow: '#f2bd5c',
    blue: '#8ea2ff',
    magenta: '#d49bf5',
    cyan: '#66cfdc',
    white: '#c9ccd2',
    brightBlack: '#7d828c',
    brightRed: '#ffa3a3',
    brightGreen: '#86e3a9',
    brightYellow: '#f8d48c',
    brightBlue: '#aebcff',
    brightMagenta: '#e3b9fa',
    brightCyan: '#93e2eb',
    brightWhite: '#ffffff',
  },
  light: {
    selectionBackground: '#4055d033',
    black: '#1c1e23',
    red: '#bd2730',
    green: '#137038',
    yellow: '#8a5700',
    blue: '#4055d0',
    magenta: '#8a3fc0',
    cyan: '#0d7280',
    white: '#c9cdd5',
    brightBlack: '#5c616c',
    brightRed: '#d43c45',
    brightGreen: '#1a8746',
    brightYellow: '#a36a05',
    brightBlue: '#566ae0',
    brightMagenta: '#9e55d3',
    brightCyan: '#128796',
    brightWhite: '#ffffff',
  },
};

export function colorsFor(theme: Theme) {
  const base = BASE_COLORS[theme];
  return {
    theme: { ...base, ...PALETTES[theme], cursor: base.foreground, cursorAccent: base.background },
    // Many programs assume a dark terminal, and would be unreadable on white.
    minimumContrastRatio: theme === 'light' ? 4.5 : 1,
  };
}
