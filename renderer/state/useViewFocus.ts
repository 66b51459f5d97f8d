import { useEffect } from 'react';
import { focusView } from '../ui/focus';
import { useNavigation } from './navigation';

/** Gives the view the keyboard when the caller mounts and after each move. */
export function useViewFocus() {
  const moves = useNavigation((navigation) => navigation.moves);
  useEffect(focusView, [moves]);
}
