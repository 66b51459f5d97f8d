import { implement } from '@orpc/server';
import { overlapsContract } from '../../../shared/overlaps';
import { defineFeature } from '../../sessions';
import { tasksOf } from '../tasks';
import { Overlaps } from './overlaps';

/** Tells which sessions change the same files, and whether their work would merge. */
export const overlapsFeature = defineFeature({
  create(core) {
    const api = implement(overlapsContract);
    const overlaps = new Overlaps(core.sessions, (session) => tasksOf(core).idOf(session));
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
