import { ORPCError } from '@orpc/client';
import { MAX_MESSAGE_BYTES, megabytes } from './limits';

export const OVERSIZED = `That is over the limit of ${megabytes(MAX_MESSAGE_BYTES)} for one message, so it was not sent.`;

/** For a client's link. The engine would close the socket on such a call, and every other call would fail with it. */
export async function refuseOversized<T>({ input, next }: { input: unknown; next: () => Promise<T> }): Promise<T> {
  if (new TextEncoder().encode(JSON.stringify(input)).length <= MAX_MESSAGE_BYTES) return next();
  throw new ORPCError('PAYLOAD_TOO_LARGE', { message: OVERSIZED });
}
