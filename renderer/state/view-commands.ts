import { useLayoutEffect } from 'react';
import type { Command } from '../ui/command';

const mounted = new Set<Command[]>();

/** Adds a view's own commands to the palette and the keyboard, for as long as it is mounted. */
export function useViewCommands(commands: Command[]) {
  useLayoutEffect(() => {
    mounted.add(commands);
    return () => void mounted.delete(commands);
  }, [commands]);
}

export const viewCommands = () => [...mounted].flat();
