import { implement } from '@orpc/server';
import { contract } from '../../../shared/contract';
import { defineFeature } from '../../sessions';
import { Retention } from './retention';

/** Timers stand still while a laptop sleeps, so a daily one could be days late. */
const SWEEP_EVERY_MS = 60 * 60 * 1000;

/** Expires the snapshots of closed sessions, and measures the stores. */
export const retentionFeature = defineFeature({
  create({ context, projects, sessions }) {
    const api = implement(contract.snapshots);
    const retention = new Retention(context, projects, sessions);
    const sweep = async () => context.settings.problem ?? retention.sweep({});
    context.events.on('settingsSaved', () => retention.measure());

    return {
      routes: {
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
