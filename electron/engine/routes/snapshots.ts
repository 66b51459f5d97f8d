import { implement } from '@orpc/server';
import { contract } from '../../../shared/contract';
import { guardedRestore } from '../../features/landing';
import { restore, type Sessions } from '../../sessions';

export function snapshotRoutes(sessions: Sessions) {
  const api = implement(contract.snapshots);
  const of = ({ sessionId }: { sessionId: string }) => sessions.get(sessionId);

  return {
    changes: api.changes.handler(async ({ input }) => {
      const store = await of(input).store();
      const changes = await store.changes(input.from, input.to, input.most);
      store.lease(input.from, input.to);
      return changes;
    }),
    diff: api.diff.handler(async ({ input }) =>
      (await of(input).texts()).diff(input.before, input.after, input.whole, input.path),
    ),
    pickEncoding: api.pickEncoding.handler(async ({ input }) =>
      (await of(input).texts()).pick(input.path, input.encoding),
    ),
    file: api.file.handler(async ({ input }) => (await of(input).store()).file(input.blob)),
    image: api.image.handler(async ({ input }) => (await of(input).store()).image(input.blob)),
    restore: api.restore.handler(({ input }) =>
      of(input).locked((session) =>
        guardedRestore(sessions, session, input, (options) => restore(sessions, session, { ...input, ...options })),
      ),
    ),
    restores: api.restores.handler(({ input }) => of(input).timeline.restores()),
  };
}
