import { ORPCError, ValidationError } from '@orpc/server';
import { messageOf, Refusal } from '../refusal';

/** oRPC hides the message of any error but its own. */
export function explain(error: unknown): never {
  if (error instanceof ORPCError && error.cause instanceof ValidationError) {
    throw new ORPCError('BAD_REQUEST', { message: error.cause.issues.map(({ message }) => message).join(' ') });
  }
  if (error instanceof Refusal) throw new ORPCError('CONFLICT', { message: error.message });
  if (!(error instanceof Error && error.name === 'AbortError')) console.error(error);
  throw new ORPCError('INTERNAL_SERVER_ERROR', { message: `Turnwise failed: ${messageOf(error)}` });
}
