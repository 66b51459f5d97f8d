import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import type { Session } from '../../../shared/workspace';
import { showTerminal } from '../../state/navigation';

interface PreviewState {
  open?: boolean;
  phone?: boolean;
  /** What the user has gone to. Without it, the preview follows the session's first port. */
  address?: string;
}

const NONE: PreviewState = {};

const usePreviews = create<Record<string, PreviewState | undefined>>()(
  persist(() => ({}), { name: 'turnwise.previews', storage: createJSONStorage(() => sessionStorage) }),
);

export const usePreview = (sessionId: string | undefined) => usePreviews((all) => all[sessionId ?? ''] ?? NONE);

export const changePreview = (sessionId: string, patch: PreviewState) =>
  usePreviews.setState((all) => ({ [sessionId]: { ...all[sessionId], ...patch } }));

export function showPreview({ id }: Session, open = true) {
  changePreview(id, { open });
  showTerminal(id);
}
