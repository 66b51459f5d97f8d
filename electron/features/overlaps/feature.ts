import { implement } from '@orpc/server';
import { overlapsContract } from '../../../shared/overlaps';
import { defineFeature } from '../../sessions';
import { Overlaps } from './overlaps';

/** Tells which sessions change the same files, and whether their work would merge. */
export const overlapsFeature = defineFeature({
  create({ sessions }) {
    const api = implement(overlapsContract);
    const overlaps = new Overlaps(sessions);
    return {
      routes: {
        overlaps: {
          watch: api.watch.handler(({ signal }) => overlaps.watch(signal)),
          find: api.find.handler(({ input }) => overlaps.find(input.projectId)),
        },
      },
      start: () => overlaps.start(),
      stop: () => overlaps.stop(),
    };
  },
});
