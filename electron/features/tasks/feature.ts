import { implement } from '@orpc/server';
import { contract } from '../../../shared/contract';
import type { Sessions } from '../../sessions/sessions';
import type { Tasks } from './tasks';
import type { CallContext } from '../../server/connection';

export function taskRoutes(tasks: Tasks, sessions: Sessions) {
  const api = implement(contract.tasks).$context<CallContext>();
  return {
    start: api.start.handler(({ input, context }) => tasks.start(input, context.connection.caller)),
    started: api.started.handler(({ input }) => tasks.started(input.taskId)),
    compare: api.compare.handler(({ input }) => tasks.compare(input.taskId)),
    watch: api.watch.handler(({ input, signal }) => tasks.watch(input.taskId, signal)),
    keep: api.keep.handler(({ input }) => tasks.keep(sessions.get(input.sessionId), input.removeWorktrees)),
  };
}
