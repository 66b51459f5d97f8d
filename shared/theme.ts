export type Theme = 'light' | 'dark';

/** Both sides need these: the page draws with them, and the engine reports them to programs that ask. */
export const BASE_COLORS: Record<Theme, { background: string; foreground: string }> = {
  dark: { background: '#111214', foreground: '#e6e7ea' },
  light: { background: '#ffffff', foreground: '#1c1e23' },
};
