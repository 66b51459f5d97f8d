import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { Blame } from '../../../../shared/review';
import type { FileChange, Hunk } from '../../../../shared/snapshots';
import type { Author } from '../../../../shared/turns';
import { api } from '../../../engine/connection';
import { useTimeline } from '../../../engine/timeline';
import { showReview } from '../../../state/navigation';
import { turnTitle } from '../../turns';
import { moveTo } from '../store/reading';
import { runOf, type Side } from '../../diffs';

/** The authors of a file's lines, or null until they are known for the very version on screen. */
export function useBlame(sessionId: string, { path, status, after }: FileChange, wanted: boolean): Blame | null {
  const blob = after?.blob ?? null;
  const newest = useTimeline(sessionId).turns.at(-1)?.post ?? '';
  const [version, setVersion] = useState(newest);
  const query = useQuery({
    queryKey: ['review', 'blame', sessionId, path, status, blob, wanted, version],
    queryFn: async () => {
      const blame = wanted ? await api.review.blame({ sessionId, path, status }) : null;
      return blame?.blob === blob ? blame : null;
    },
  });
  // A running turn learns of a change a moment after the session does, so the blame can be one version behind.
  if (wanted && query.data === null && version !== newest) setVersion(newest);
  return query.data ?? null;
}

const FARTHEST_NEIGHBOUR = 50;

/** Among equal lines, one diff of the whole session may pick another than the diffs of its turns did. */
export function authorOf(blame: Blame, hunk: Hunk, side: Side, line: number): Author | null {
  const authors = side === 'before' ? blame.removed : blame.wrote;
  const { start, lines } = runOf(hunk, side);
  const inHunk = (other: number) => (other >= start && other < start + lines ? authors[other] : null);
  for (const at of [inHunk, (other: number) => authors[other]]) {
    for (let distance = 0; distance <= FARTHEST_NEIGHBOUR; distance++) {
      const author = at(line - distance) ?? at(line + distance);
      if (author) return author;
    }
  }
  return null;
}

const OTHERS = { outside: 'outside a turn', restore: 'by a restore' };

export function AuthorTag(props: { sessionId: string; path: string; side: Side; author: Author }) {
  const { sessionId, path, side, author } = props;
  const { turns } = useTimeline(sessionId);
  const verb = side === 'before' ? 'Removed' : 'Written';
  if (typeof author !== 'number') return <span title={`${verb} ${OTHERS[author]}`}>{author}</span>;
  const turn = turns[author - 1];
  return (
    <button
      type="button"
      tabIndex={-1}
      aria-label={`${verb} in turn ${author}`}
      title={turn && `${verb} in turn ${author}: ${turnTitle(turn)}`}
      className="hover:text-accent hover:underline"
      onClick={() => {
        showReview(sessionId, { kind: 'turn', n: author });
        moveTo({ path });
      }}
    >
      turn {author}
    </button>
  );
}
