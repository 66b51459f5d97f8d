import { os } from '@orpc/server';
import type { Caller } from '../../shared/environment';
import type { Environments } from '../environment/environments';

/** What a route knows of the socket that its call came on. */
export interface CallContext {
  /** A null `caller` is the app. */
  connection: { caller: Caller | null };
}

/** Notes which session a command's calls are about. */
export const noteVisits = (environments: Environments) =>
  os.$context<CallContext>().middleware(({ context: { connection }, next }, input) => {
    const { sessionId } = Object(input);
    if (connection.caller && typeof sessionId === 'string') environments.visit(connection.caller, sessionId);
    return next();
  });
