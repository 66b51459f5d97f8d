import { implement } from '@orpc/server';
import { undoContract } from '../../../shared/undo';
import { defineFeature } from '../../sessions';
import { resolveConflicts } from './resolve';
import { tryChecks } from './try-checks';

/** Tries the checks on a restore's preview, and has an agent settle its conflicts. */
export const undoFeature = defineFeature({
  create({ sessions }) {
    const api = implement(undoContract);
    return {
      routes: {
        undo: {
          check: api.check.handler(({ input, signal }) => tryChecks(sessions.get(input.sessionId), input, signal)),
          resolve: api.resolve.handler(({ input, signal }) =>
            resolveConflicts(sessions, sessions.get(input.sessionId), input, signal),
          ),
        },
      },
    };
  },
});
