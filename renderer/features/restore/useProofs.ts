import { queryOptions, useQueries } from '@tanstack/react-query';
import type { TriedCheck } from '../../../shared/undo';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { queryClient } from '../../engine/queries';
import type { Loadable } from '../../lib/loadable';
import { useTrustedChecks } from '../checks';
import type { Preview } from './steps';

export type Proof = Loadable<TriedCheck[]> | { status: 'waiting' };

const KEEP_MS = 30 * 60_000;

/**
 * Runs the trusted checks on the results of `previews`, one after another, and cancels a run that is no longer asked
 * for. A result is checked once for each `scope`, since what lies outside the snapshots may change between two.
 */
export function useProofs(session: Session, scope: string, previews: (Preview | undefined)[]) {
  const hasChecks = useTrustedChecks(session.projectId).length > 0;
  const wanted = previews.filter((preview): preview is Preview => hasChecks && !!preview?.changes.length);
  // Two ways can have the same result.
  const distinct = [...new Map(wanted.map((preview) => [idOf(preview), preview])).values()];

  const queryOf = ({ safety, result }: Preview) =>
    queryOptions({
      queryKey: ['undo', 'check', scope, safety, result],
      queryFn: ({ signal }) => api.undo.check({ sessionId: session.id, safety, result }, { signal }),
      staleTime: Infinity,
      gcTime: KEEP_MS,
    });
  const isSettled = (preview: Preview) =>
    (queryClient.getQueryState(queryOf(preview).queryKey)?.status ?? 'pending') !== 'pending';
  const next = distinct.find((preview) => !isSettled(preview));
  const asked = distinct.filter((preview) => preview === next || isSettled(preview));
  const proofs = useQueries({
    queries: asked.map((preview) => ({ ...queryOf(preview), notifyOnChangeProps: 'all' as const })),
  });

  return (preview: Preview | undefined): Proof | undefined => {
    if (!preview || !wanted.includes(preview)) return undefined;
    return proofs[asked.findIndex((each) => idOf(each) === idOf(preview))] ?? { status: 'waiting' };
  };
}

const idOf = ({ safety, result }: Preview) => `${safety} ${result}`;
