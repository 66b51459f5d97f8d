import type { ReactNode } from 'react';
import type { Loadable } from '../engine/calls';
import { Loading } from './Loading';
import { Note } from './Note';

interface Props<T> {
  answer: Loadable<T>;
  loading: string;
  children: (value: T) => ReactNode;
}

/** Draws an answer of the engine, or that it is still to come, or why there is none. */
export function WhenLoaded<T>({ answer, loading, children }: Props<T>) {
  if (answer.state === 'loading') return <Loading>{loading}</Loading>;
  if (answer.state === 'failed') return <Note tone="error">{answer.message}</Note>;
  return children(answer.value);
}
