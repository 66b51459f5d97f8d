import { create } from 'zustand';
import type { Preferences } from '../../shared/settings';
import { useEngine } from './connection';
import { currentWorkspace } from './workspace';

/** Unlike the workspace, it is a new object only when a preference has changed. */
export const usePreferences = create<Preferences>(() => currentWorkspace().preferences);

useEngine.subscribe(() => {
  const { preferences } = currentWorkspace();
  if (JSON.stringify(preferences) !== JSON.stringify(usePreferences.getState())) usePreferences.setState(preferences);
});

/** The chosen font for CSS, with the bundled one behind it. */
export const fontStack = (family: string) =>
  `${family && `${JSON.stringify(family)}, `}"JetBrains Mono Variable", ui-monospace, monospace`;
