import { implement } from '@orpc/server';
import { contract } from '../../../shared/contract';
import { defineFeature, type CallContext, type Session } from '../../sessions';
import { tasksTable } from './rows';
import { tasksOf } from './tasks';

/** Gives one prompt to several agents, and compares their work. */
export const tasksFeature = defineFeature({
  tables: [tasksTable],
  create(core) {
    const api = implement(contract.tasks).$context<CallContext>();
    const tasks = tasksOf(core);
    return {
      routes: {
        tasks: {
          start: api.start.handler(({ input, context }) => tasks.start(input, context.connection.caller)),
          started: api.started.handler(({ input }) => tasks.started(input.taskId)),
          compare: api.compare.handler(({ input }) => tasks.compare(input.taskId)),
          watch: api.watch.handler(({ input, signal }) => tasks.watch(input.taskId, signal)),
          keep: api.keep.handler(({ input }) => tasks.keep(core.sessions.get(input.sessionId), input.removeWorktrees)),
        },
      },
      describeSession: (session: Session) => ({ taskId: tasks.idOf(session) }),
    };
  },
});
