import { isUnmerged, type PullRequest, type RequestText } from '../../../shared/forge';
import { defineTable } from '../../db';
import { perSession, type Session } from '../../sessions';
import type { Repository } from './gh';

/** What ties a session to its forge. */
interface ForgeLink {
  /** The issue that it started from, until a merged request has closed that. */
  issue: { repository: Repository; number: number } | null;
  request: PullRequest | null;
  /** What a request was to say that `gh` failed to open. */
  unsent: RequestText | null;
  /** The ids of the review comments that the desk has been given, so that none comes twice. */
  comments: string[];
}

/** `open` repeats the request's state, so that polling loads no other session. */
export const forgeLinksTable = defineTable<ForgeLink & { sessionId: string; open: boolean }>('forgeLinks', {
  issue: 'json',
  request: 'json',
  open: 'boolean',
  unsent: 'json',
  comments: 'json',
});

const NO_LINK: ForgeLink = { issue: null, request: null, unsent: null, comments: [] };

const cacheOf = perSession(({ context, row }): { link: ForgeLink } => {
  const fields = ['issue', 'request', 'unsent', 'comments'] satisfies (keyof ForgeLink)[];
  return { link: context.database.table(forgeLinksTable).select({ sessionId: row.id }, fields)[0] ?? NO_LINK };
});

export const linkOf = (session: Session): ForgeLink => cacheOf(session).link;

export function updateLink(session: Session, patch: Partial<ForgeLink>): void {
  const link = { ...linkOf(session), ...patch };
  const open = !!link.request && isUnmerged(link.request);
  session.context.database.table(forgeLinksTable).put({ sessionId: session.row.id }, { ...link, open });
  cacheOf(session).link = link;
  session.announce();
}
