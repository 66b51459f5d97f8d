import { useSyncExternalStore } from 'react';
import type { Theme } from '../../shared/theme';
import { useEngine } from '../engine/connection';

const light = matchMedia('(prefers-color-scheme: light)');

function subscribe(listener: () => void) {
  light.addEventListener('change', listener);
  const stop = useEngine.subscribe(
    (now, before) => now.workspace?.preferences !== before.workspace?.preferences && listener(),
  );
  return () => {
    light.removeEventListener('change', listener);
    stop();
  };
}

export function currentTheme(): Theme {
  const theme = useEngine.getState().workspace?.preferences.theme ?? 'system';
  if (theme !== 'system') return theme;
  return light.matches ? 'light' : 'dark';
}

export const useTheme = () => useSyncExternalStore(subscribe, currentTheme);

const paint = () => void (document.documentElement.dataset.theme = currentTheme());
subscribe(paint);
paint();
