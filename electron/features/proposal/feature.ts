import { implement } from '@orpc/server';
import { proposalContract } from '../../../shared/proposal';
import { messageOf, Refusal } from '../../base/refusal';
import { defineTable } from '../../db';
import { defineFeature, retrySetup } from '../../sessions';
import { propose } from './propose';

const declinedTable = defineTable<{ projectId: string }>('declinedProposals', {});

/** Proposes a `.turnwise.json` for a project that has no set-up, and starts the sessions that waited for its trust. */
export const proposalFeature = defineFeature({
  tables: [declinedTable],
  create({ context: { configs, database, events }, projects, sessions }) {
    events.on('trustChanged', (projectId, kind) => {
      const asking = sessions.where({ projectId, closedAt: null }, ({ setup }) => setup?.status === 'asking');
      for (const session of kind === 'trusted' ? asking : [])
        retrySetup(sessions, session).catch((error) => session.warn(messageOf(error)));
    });

    const api = implement(proposalContract);
    const declined = database.table(declinedTable);
    const proposalFor = (projectId: string) => propose(projects.get(projectId).root, configs.read(projectId));

    return {
      routes: {
        proposal: {
          get: api.get.handler(({ input }) =>
            declined.select(input).length > 0 ? null : proposalFor(input.projectId),
          ),
          adopt: api.adopt.handler(async ({ input: { projectId, fingerprint, run } }) => {
            const proposal = await proposalFor(projectId);
            if (proposal?.fingerprint !== fingerprint) throw new Refusal('The proposal has changed. Look at it again.');
            configs.add(projectId, { ...proposal, run: (run ?? proposal.run) || null });
            for (const session of sessions.where({ projectId, closedAt: null, ownWorktree: true }))
              session.setup.markDue();
          }),
          decline: api.decline.handler(({ input }) => {
            const row = { projectId: projects.get(input.projectId).id };
            if (declined.select(row).length === 0) declined.insert(row);
          }),
        },
      },
    };
  },
});
