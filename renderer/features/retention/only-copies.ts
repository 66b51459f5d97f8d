import { create } from 'zustand';
import type { OnlyCopies, SweepResult } from '../../../shared/closing';
import type { Session } from '../../../shared/workspace';
import { useAnswer } from '../../engine/calls';
import { api } from '../../engine/connection';
import { useNow } from '../../lib/useNow';

/** Counts discards, since one of an expired session's files changes nothing in the workspace. */
export const useDiscards = create(() => 0);

let asking: Promise<SweepResult> | null = null;

/** The rows of a list share one call. */
const ask = () => (asking ??= api.snapshots.sweep({ dryRun: true }).finally(() => (asking = null)));

/** What keeps a closed session from expiring, if anything does. */
export function useOnlyCopies({ id, expired, expiresAt, folderGone }: Session): OnlyCopies | undefined {
  const due = useNow(60_000) >= (expiresAt ?? Infinity);
  const answer = useAnswer(ask, { keepPrevious: true, version: [id, expired, due, folderGone, useDiscards()].join() });
  return answer.state === 'ready' ? answer.value.kept.find((one) => one.id === id) : undefined;
}
