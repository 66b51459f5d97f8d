import { useQuery } from '@tanstack/react-query';
import { FileText, MessageSquare, MessageSquareReply, TextSearch } from 'lucide-react';
import { isOpen } from '../../shared/workspace';
import { api } from '../engine/connection';
import { useWorkspace } from '../engine/workspace';
import { showReview } from '../state/navigation';
import type { Command } from '../ui/command';

const ICONS = { name: TextSearch, prompt: MessageSquare, reply: MessageSquareReply, path: FileText };

/** The turns and closed sessions that have the words of `query`. `pending` until they are known. */
export function useSearchHits(query: string): { hits: Command[]; pending: boolean; error: Error | null } {
  const { sessions } = useWorkspace();
  const text = query.trim();
  const {
    data = [],
    isLoading,
    error,
  } = useQuery({
    queryKey: ['search', text],
    queryFn: ({ signal }) => api.search.find({ text }, { signal }),
    enabled: !!text,
  });
  // An open session has a command of its own.
  const isListed = (id: string) => sessions.some((session) => session.id === id && isOpen(session));
  const hits = data
    .filter(({ sessionId, turn }) => turn !== null || !isListed(sessionId))
    .map(({ sessionId, sessionName, turn, field, excerpt }) => ({
      title: excerpt,
      detail: turn === null ? 'closed session' : `turn ${turn} of ${sessionName}`,
      icon: ICONS[field],
      run: () => showReview(sessionId, turn === null ? null : { kind: 'turn', n: turn }),
    }));
  return { hits, pending: isLoading, error };
}
