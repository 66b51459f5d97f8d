import { queryOptions } from '@tanstack/react-query';
import type { ComponentType } from 'react';

export type LoadComponent<Props> = () => Promise<ComponentType<Props>>;

/**
 * The query for a component whose code loads on first use. After a failure, the next use tries again. `React.lazy` never
 * would, and it suspends even for code that has come. `name` must be unique.
 */
export const chunkQuery = <Props>(name: string, load: LoadComponent<Props>) =>
  queryOptions({
    queryKey: ['chunk', name],
    queryFn: load,
    staleTime: Infinity,
    gcTime: Infinity,
    networkMode: 'always',
  });

/** Some browsers never fetch a failed module again, and an upgraded engine no longer has it, so a reload is offered too. */
export const CHUNK_ADVICE = 'The connection may have dropped, or Turnwise was upgraded. Try again, or reload the page.';
