import type { RestoreRequest, Turn } from '../../../shared/turns';

/** The restores that make sense for a turn. */
export function restoresFor({
  n: turn,
  outcome,
  undone,
  files,
}: Turn): Partial<Record<'undo' | 'putBack' | 'back', RestoreRequest>> {
  if (outcome === 'running') return {};
  const back = { kind: 'back', turn, before: true } as const;
  if (files.length === 0) return { back };
  return undone ? { back, putBack: { kind: 'redo', turn } } : { back, undo: { kind: 'undo', turn } };
}
