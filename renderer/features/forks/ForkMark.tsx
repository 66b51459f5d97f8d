import { GitFork } from 'lucide-react';
import { count } from '../../../shared/words';
import type { Session } from '../../../shared/workspace';
import { useWorkspace } from '../../engine/workspace';
import { showReview } from '../../state/navigation';

const KNOWS = {
  copied: { short: 'own conversation', long: 'Its agent has its own conversation up to there.' },
  brief: { short: 'briefed', long: 'Its agent got a brief of them, and not the conversation itself.' },
  none: { short: '', long: '' },
};

/** Says where a fork came from and what its agent knows, and leads to the parent. */
export function ForkMark({ session: { fork } }: { session: Session }) {
  const hasParent = useWorkspace().sessions.some(({ id }) => id === fork?.parentId);
  if (!fork) return null;
  const { parentId, parentName, turns, conversation } = fork;
  const { short, long } = KNOWS[conversation];
  return (
    <button
      type="button"
      disabled={!hasParent}
      title={`Forked from “${parentName}” with ${count(turns, 'turn')}. ${long}`.trim()}
      className="flex h-7 min-w-7 items-center gap-1 rounded-md px-2 text-sm text-muted enabled:hover:bg-raised"
      onClick={() => showReview(parentId, { kind: 'turn', n: Math.max(1, turns) })}
    >
      <GitFork className="size-3" />
      <span className="truncate">{['fork', short].filter(Boolean).join(' · ')}</span>
    </button>
  );
}
