import { useLayoutEffect } from 'react';
import type { Command } from '../ui/command';

const offers = new Set<Command[]>();

/** Adds a view's own commands to the palette and the keyboard, for as long as it is mounted. */
export function useOffer(commands: Command[]) {
  useLayoutEffect(() => {
    offers.add(commands);
    return () => void offers.delete(commands);
  }, [commands]);
}

export const offeredCommands = () => [...offers].flat();
