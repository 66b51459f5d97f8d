import { useSyncExternalStore } from 'react';
import type { Theme } from '../../shared/theme';
import { usePreferences } from '../engine/preferences';

const light = matchMedia('(prefers-color-scheme: light)');

function subscribe(listener: () => void) {
  light.addEventListener('change', listener);
  const stop = usePreferences.subscribe(listener);
  return () => {
    light.removeEventListener('change', listener);
    stop();
  };
}

export function currentTheme(): Theme {
  const { theme } = usePreferences.getState();
  if (theme !== 'system') return theme;
  return light.matches ? 'light' : 'dark';
}

export const useTheme = () => useSyncExternalStore(subscribe, currentTheme);

const paint = () => void (document.documentElement.dataset.theme = currentTheme());
subscribe(paint);
paint();
