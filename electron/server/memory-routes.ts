import { implement } from '@orpc/server';
import { memoryContract } from '../../shared/memory';
import type { Memories } from '../memory/memories';

export function memoryRoutes(memories: Memories) {
  const api = implement(memoryContract);
  return {
    prune: api.prune.handler(({ input }) => memories.prune(input.folder)),
  };
}
