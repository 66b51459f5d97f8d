import { useSyncExternalStore } from 'react';
import type { Theme } from '../../shared/theme';
import { useEngine } from '../engine/connection';

const light = matchMedia('(prefers-color-scheme: light)');
// Chromium fires no event for a change that was read from `matches` first, so only the event may tell of it.
let prefersLight = light.matches;
light.addEventListener('change', ({ matches }) => (prefersLight = matches));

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
  return prefersLight ? 'light' : 'dark';
}

export const useTheme = () => useSyncExternalStore(subscribe, currentTheme);

const paint = () => void (document.documentElement.dataset.theme = currentTheme());
subscribe(paint);
paint();
