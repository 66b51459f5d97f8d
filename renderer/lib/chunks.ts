import { queryOptions, type QueryClient } from '@tanstack/react-query';
import type { ComponentType } from 'react';

export type LoadComponent<Props> = () => Promise<ComponentType<Props>>;

const preloads: ((client: QueryClient) => Promise<unknown>)[] = [];

/**
 * The query for a component whose code is outside the main chunk. `React.lazy` would suspend even for code that has
 * come, and would never try a failed load again. `name` must be unique.
 */
export function chunkQuery<Props>(name: string, load: LoadComponent<Props>, preload: boolean) {
  const query = queryOptions({
    queryKey: ['chunk', name],
    queryFn: load,
    staleTime: Infinity,
    gcTime: Infinity,
    networkMode: 'always',
  });
  if (preload) preloads.push((client) => client.query(query));
  return query;
}

/** Fetches the chunks that should be there before their first use. One that fails says so when it is used. */
export const preloadChunks = (client: QueryClient) => Promise.allSettled(preloads.map((preload) => preload(client)));
