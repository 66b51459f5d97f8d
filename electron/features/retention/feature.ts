import { implement } from '@orpc/server';
import { contract } from '../../../shared/contract';
import { defineFeature, type CallContext } from '../../sessions';
import { deleteSession } from './delete';
import { Retention } from './retention';

/** Timers stand still while a laptop sleeps, so a daily one could be days late. */
const SWEEP_EVERY_MS = 60 * 60 * 1000;

/** Expires and deletes closed sessions, and measures the stores. */
export const retentionFeature = defineFeature({
  create(core) {
    const { context, projects, sessions } = core;
    const api = implement(contract.snapshots);
    const ofSessions = implement(contract.sessions).$context<CallContext>();
    const retention = new Retention(context, projects, sessions);
    const sweep = async () => context.settings.problem ?? retention.sweep({});
    context.events.on('settingsSaved', () => retention.measure());

    return {
      routes: {
        sessions: {
          delete: ofSessions.delete.handler(({ input: { sessionId, force }, context: { connection } }) =>
            deleteSession(core, retention, sessions.get(sessionId), { force, caller: connection.caller }),
          ),
          sizes: ofSessions.sizes.handler(({ signal }) => retention.measureClosed(signal)),
        },
        snapshots: {
          usage: api.usage.handler(async () =>
            (await retention.measure()).filter(({ projectId }) => projects.isListed(projectId)),
          ),
          sweep: api.sweep.handler(async ({ input }) => {
            const result = await retention.sweep({ ...input, thorough: true });
            if (!input.dryRun) await context.events.emit('cleanedUp');
            return result;
          }),
        },
      },
      describeWorkspace: () => ({ overQuota: retention.overQuota.filter((id) => projects.isListed(id)) }),
      start: () => void sweep().catch(console.error),
      periodic: [{ everyMs: SWEEP_EVERY_MS, run: sweep }],
      close: () => retention.finished(),
    };
  },
});
