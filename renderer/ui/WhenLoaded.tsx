import type { ReactNode } from 'react';
import { messageOf } from '../lib/errors';
import type { Loadable } from '../lib/loadable';
import { Loading } from './Loading';
import { Note } from './Note';

interface Props<T> {
  result: Loadable<T>;
  loading: string;
  children: (data: T) => ReactNode;
}

/** Draws a result, or that it is still to come, or why there is none. */
export function WhenLoaded<T>({ result, loading, children }: Props<T>) {
  if (result.status === 'pending') return <Loading>{loading}</Loading>;
  if (result.status === 'error') return <Note tone="error">{messageOf(result.error)}</Note>;
  return children(result.data);
}
