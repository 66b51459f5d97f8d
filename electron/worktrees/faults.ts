import { Refusal } from '../base/refusal';
import { isCheckout } from './folder-state';
import type { WorktreeOwner } from './owner';

/**
 * For `catch`, in work that nobody waits for. It is no fault that git or a read fails in a folder that is being deleted,
 * and the session logs that once, when it notices.
 */
export const logFaultOf = (session: WorktreeOwner) => (error: unknown) => {
  const isExpected = error instanceof Refusal || Object(error).code === 'ENOENT';
  if (!isExpected || isCheckout(session.row.cwd)) console.error(error);
};
