import type { RestoreRequest, Turn } from '../../../shared/turns';

/** The restores that make sense for a turn. */
export function restoresFor({
  n: turn,
  outcome,
  undone,
  partlyUndone,
  files,
  otherChanges,
}: Turn): Partial<Record<'undo' | 'putBack' | 'back', RestoreRequest>> {
  if (outcome === 'running') return {};
  const back = { kind: 'back', turn, before: true } as const;
  if (files.length + otherChanges.length === 0) return { back };
  return {
    back,
    undo: undone ? undefined : { kind: 'undo', turn },
    putBack: undone || partlyUndone.length > 0 ? { kind: 'redo', turn } : undefined,
  };
}
