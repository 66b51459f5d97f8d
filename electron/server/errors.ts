import { mapEventIterator } from '@orpc/client';
import { ORPCError, os, ValidationError } from '@orpc/server';
import { isDiskFull } from '../base/full-disk';
import { messageOf, Refusal } from '../base/refusal';

/** oRPC hides the message of any error but its own. */
function explained(error: unknown) {
  if (error instanceof ORPCError && error.cause instanceof ValidationError) {
    return new ORPCError('BAD_REQUEST', { message: error.cause.issues.map(({ message }) => message).join(' ') });
  }
  if (error instanceof Refusal) return new ORPCError('CONFLICT', { message: messageOf(error) });
  if (isDiskFull(error))
    return new ORPCError('CONFLICT', { message: 'The disk is full. Free some space, and try again.' });
  if (!(error instanceof Error && error.name === 'AbortError')) console.error(error);
  return new ORPCError('INTERNAL_SERVER_ERROR', { message: `Turnwise failed: ${messageOf(error)}` });
}

const isStream = (output: unknown): output is AsyncIterator<unknown> => Symbol.asyncIterator in Object(output);

/** Words the error of a call for the user, and that of a stream, which comes after its call has returned. */
export const explainErrors = os.middleware(async ({ next }) => {
  try {
    const result = await next();
    if (!isStream(result.output)) return result;
    const output = mapEventIterator(result.output, {
      value: async (value) => value,
      error: async (error) => explained(error),
    });
    return { ...result, output };
  } catch (error) {
    throw explained(error);
  }
});
