import { hash } from 'node:crypto';
import { MAX_COMMENT_LENGTH } from '../../../shared/review';
import { shortened } from '../../../shared/words';
import type { Session } from '../../sessions';
import { draftsOf } from '../review';
import type { ReviewComment } from './read-requests';
import { linkOf, updateLink } from './rows';

/** An edit makes a new comment of it, which the user has yet to read and pick. */
const withTextInId = (comment: ReviewComment) => ({ ...comment, id: `${comment.id} ${hash('sha1', comment.text)}` });
const forgeIdOf = (id: string) => id.split(' ')[0];

/** Puts new review comments in the desk, and takes out those that were resolved or edited on the forge. */
export async function showComments(session: Session, comments: ReviewComment[]): Promise<void> {
  const { first, latest, expired } = session.row;
  if (!first || !latest || expired) return;
  const drafts = draftsOf(session);
  const known = new Set(linkOf(session).comments);
  const open = comments.filter(({ resolved }) => !resolved).map(withTextInId);
  const fresh = open.filter(({ id }) => !known.has(id));
  // The lines of a comment may only have come with a later pull.
  const unplaced = open.filter(({ id, lines }) => lines.length > 0 && drafts.isUnplaced(id));
  const gone = [...known].filter((id) => !open.some((one) => one.id === id));
  if (fresh.length + unplaced.length + gone.length === 0) return;

  const [texts, store] = [await session.texts(), await session.store()];
  const changes = await store.changes(first, latest);
  const locate = async ({ path, side, lines, endLine }: ReviewComment) => {
    if (lines.length === 0) return null;
    const oldPath = changes.find((one) => one.path === path)?.oldPath ?? path;
    // The request may have had the lines before the session began, and the session may have changed them since.
    const versions = [...(side === 'after' ? [{ snapshot: latest, path }] : []), { snapshot: first, path: oldPath }];
    for (const { snapshot, path } of versions) {
      const blob = (await store.version(snapshot, path))?.blob;
      const end = blob && findLines(await texts.lines(blob, path), lines, endLine);
      if (blob && end) return { path, blob, startLine: end - lines.length + 1, endLine: end };
    }
    return null;
  };
  for (const comment of fresh) {
    const { id, author, text, path, side, endLine, lines } = comment;
    const startLine = endLine && endLine - Math.max(1, lines.length) + 1;
    const place = (await locate(comment)) ?? { path, blob: '', startLine, endLine };
    drafts.addFromForge(author, { id, text: shortened(text, MAX_COMMENT_LENGTH - 1), side, lines, ...place });
  }
  for (const comment of unplaced) {
    const place = await locate(comment);
    if (place) drafts.place(comment.id, place);
  }
  const isEdited = (id: string) => open.some((one) => forgeIdOf(one.id) === forgeIdOf(id));
  drafts.withdraw(gone, gone.filter(isEdited));
  updateLink(session, { comments: open.map(({ id }) => id) });
}

/** The last line of the run of `wanted` that ends nearest to line `near`. The file may have changed since the review. */
function findLines(file: string[], wanted: string[], near: number): number | null {
  const ends = file.flatMap((_, start) =>
    wanted.every((line, index) => file[start + index]?.trimEnd() === line.trimEnd()) ? start + wanted.length : [],
  );
  return ends.sort((a, b) => Math.abs(a - near) - Math.abs(b - near))[0] ?? null;
}
