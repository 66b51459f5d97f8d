import { placeName, type Comment } from '../../../shared/review';
import type { Turn } from '../../../shared/turns';
import { fenced } from '../../base/markdown';
import { describeTurn } from '../../turns';
import type { PresentPlace } from './places';

const MAX_PATCH_LENGTH = 30_000;

const SINCE = { present: '', changed: ' (the file has changed since)', deleted: ' (the file has been deleted since)' };

/** The agent should weigh another's opinion differently from the user's. */
function sourceOf(finding: Comment['finding']) {
  if (!finding) return '';
  if (finding.onForge) return `${finding.by} wrote on the pull request: `;
  return `${finding.optional ? 'Suggested' : 'Found'} by a reviewing agent: `;
}

export function commentsPrompt(comments: (Omit<Comment, 'queued'> & PresentPlace)[]): string {
  const ordered = comments.toSorted((a, b) => a.path.localeCompare(b.path) || a.startLine - b.startLine);
  const items = ordered.map((comment) => {
    const { blob, side, lines, quote, text, finding } = comment;
    const age = side === 'before' && lines !== 'present' ? ' (as it was before the change)' : SINCE[lines];
    const place = blob || quote ? `${placeName(comment)}${age}\n${fenced(quote)}` : placeName(comment);
    return `${place || 'In general'}\n${sourceOf(finding)}${text.trim()}`;
  });
  const opening = items.length === 1 ? 'this review comment' : `these ${items.length} review comments`;
  return [`Address ${opening}.`, ...items].join('\n\n');
}

export function undoPrompt(turn: Turn, file: string | undefined, patch: string, conflicts: string[]): string {
  const what = `the changes${file ? ` to ${file}` : ''} that you made for ${describeTurn(turn)}`;
  const where = conflicts.length > 0 ? `Later work changed the same lines of ${conflicts.join(', ')}. ` : '';
  const cut = patch.length > MAX_PATCH_LENGTH;
  return [
    `Undo ${what}, and keep all later work.`,
    `${where}This is ${cut ? 'the start of ' : ''}the patch to reverse:`,
    fenced(patch.slice(0, MAX_PATCH_LENGTH)),
    ...(cut && !file ? [`It touched: ${turn.files.slice(0, 200).join(', ')}`] : []),
  ].join('\n\n');
}
