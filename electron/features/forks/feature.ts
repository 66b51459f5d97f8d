import { implement } from '@orpc/server';
import { forksContract, type ForkOrigin } from '../../../shared/forks';
import { defineFeature, type CallContext, type Session } from '../../sessions';
import { tasksOf } from '../tasks';
import { draftBrief } from './brief';
import { cutAt } from './cut';
import { listEarlier, planContinuing } from './earlier';
import { forkSession } from './fork';
import { forksTable } from './rows';

/** Continues a session another way, from any of its turns. */
export const forksFeature = defineFeature({
  tables: [forksTable],
  create(core) {
    const api = implement(forksContract).$context<CallContext>();
    const { context, sessions } = core;
    const fields = ['parentId', 'parentName', 'turns', 'conversation'] satisfies (keyof ForkOrigin)[];
    context.events.on('planning', planContinuing);
    return {
      routes: {
        forks: {
          create: api.create.handler(async ({ input, context: { connection } }) =>
            core.describe(await forkSession(core, input, connection.caller)),
          ),
          brief: api.brief.handler(({ input }) =>
            draftBrief(cutAt(sessions.get(input.sessionId), input.turn, input.before)),
          ),
          earlier: api.earlier.handler(({ input, signal, context: { connection } }) =>
            listEarlier(core, input, connection.caller, signal),
          ),
          retry: api.retry.handler(async ({ input: { attempts, ...turn }, context: { connection } }) => {
            const original = sessions.get(turn.sessionId);
            await original.store();
            const retried = { turn: turn.turn, from: cutAt(original, turn.turn, true).snapshot };
            return tasksOf(core).startBeside(original, retried, turn.prompt, attempts, (attempt, name, id) =>
              forkSession(core, { ...turn, ...attempt, before: true, name }, connection.caller, id),
            );
          }),
        },
      },
      describeSession: ({ row }: Session) => ({
        fork: context.database.table(forksTable).select({ sessionId: row.id }, fields)[0] ?? null,
      }),
    };
  },
});
