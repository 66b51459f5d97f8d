import { useSyncExternalStore } from 'react';
import type { Theme } from '../../shared/theme';

const light = matchMedia('(prefers-color-scheme: light)');

function subscribe(listener: () => void) {
  light.addEventListener('change', listener);
  return () => light.removeEventListener('change', listener);
}

export const currentTheme = (): Theme => (light.matches ? 'light' : 'dark');
export const useTheme = () => useSyncExternalStore(subscribe, currentTheme);
