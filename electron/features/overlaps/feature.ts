import { implement } from '@orpc/server';
import { contract } from '../../../shared/contract';
import type { Overlaps } from './overlaps';

export function overlapRoutes(overlaps: Overlaps) {
  const api = implement(contract.overlaps);
  return {
    watch: api.watch.handler(({ signal }) => overlaps.watch(signal)),
    find: api.find.handler(({ input }) => overlaps.find(input.projectId)),
  };
}
