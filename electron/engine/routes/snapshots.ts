import { implement } from '@orpc/server';
import { contract } from '../../../shared/contract';
import { UserGit } from '../../git/user-git';
import { guardingBase } from '../../features/landing/restore-guard';
import { LandingContext } from '../../features/landing/context';
import { restore } from '../../sessions/restore/restore';
import type { Services } from '../services';

export function snapshotRoutes({ context, projects, sessions, retention, memories }: Services) {
  const api = implement(contract.snapshots);
  const of = ({ sessionId }: { sessionId: string }) => sessions.get(sessionId);

  return {
    changes: api.changes.handler(async ({ input }) => {
      const store = await of(input).store();
      const changes = await store.changes(input.from, input.to, input.most);
      store.lease(input.from, input.to);
      return changes;
    }),
    diff: api.diff.handler(async ({ input }) => (await of(input).store()).diff(input.before, input.after, input.whole)),
    file: api.file.handler(async ({ input }) => (await of(input).store()).file(input.blob)),
    image: api.image.handler(async ({ input }) => (await of(input).store()).image(input.blob)),
    restore: api.restore.handler(async ({ input }) => {
      const session = of(input);
      const site = new LandingContext(
        context,
        sessions,
        session,
        UserGit.in(session.root, await context.environments.ofSession(session.row, null)),
      );
      return guardingBase(site, input, (dryRun) => restore(sessions, session, { ...input, dryRun }));
    }),
    restores: api.restores.handler(({ input }) => of(input).timeline.restores()),
    usage: api.usage.handler(async () =>
      (await retention.measure()).filter(({ projectId }) => projects.isListed(projectId)),
    ),
    sweep: api.sweep.handler(async ({ input }) => {
      const result = await retention.sweep({ ...input, thorough: true });
      if (!input.dryRun) await memories.pruneAll();
      return result;
    }),
  };
}
