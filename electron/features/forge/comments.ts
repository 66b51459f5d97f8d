import { MAX_COMMENT_LENGTH } from '../../../shared/review';
import { shortened } from '../../../shared/words';
import type { Session } from '../../sessions';
import { draftsOf } from '../review';
import type { ReviewComment } from './read-requests';
import { linkOf, updateLink } from './rows';

/** Puts new review comments in the desk, and takes out those that were resolved on the forge. */
export async function showComments(session: Session, comments: ReviewComment[]): Promise<void> {
  const { first, latest, expired } = session.row;
  if (!first || !latest || expired) return;
  const drafts = draftsOf(session);
  const known = new Set(linkOf(session).comments);
  const open = comments.filter(({ resolved }) => !resolved);
  const fresh = open.filter(({ id }) => !known.has(id));
  const gone = [...known].filter((id) => !open.some((one) => one.id === id));
  if (fresh.length + gone.length === 0) return;

  const [texts, changes] = [await session.texts(), await (await session.store()).changes(first, latest)];
  for (const { id, author, text, path, side, endLine, lines } of fresh) {
    const change = changes.find((one) => one.path === path);
    const blob = change?.[side]?.blob;
    const end = blob ? findLines(await texts.lines(blob, path), lines, endLine) : null;
    const last = end ?? endLine;
    drafts.addFromForge(author, {
      id,
      text: shortened(text, MAX_COMMENT_LENGTH - 1),
      path: (side === 'before' && change?.oldPath) || path,
      side,
      startLine: last && last - Math.max(1, lines.length) + 1,
      endLine: last,
      blob: blob && end ? blob : '',
      lines,
    });
  }
  drafts.withdraw(gone);
  updateLink(session, { comments: open.map(({ id }) => id) });
}

/** The last line of the run of `wanted` that ends nearest to line `near`. The file may have changed since the review. */
function findLines(file: string[], wanted: string[], near: number): number | null {
  if (wanted.length === 0) return null;
  const ends = file.flatMap((_, start) =>
    wanted.every((line, index) => file[start + index]?.trimEnd() === line.trimEnd()) ? start + wanted.length : [],
  );
  return ends.sort((a, b) => Math.abs(a - near) - Math.abs(b - near))[0] ?? null;
}
