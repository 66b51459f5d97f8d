import type { Draft } from '../../../shared/files';
import { api } from '../../engine/connection';
import { sendLatest } from '../../engine/outbox';
import { page, previous } from '../../engine/page';

export const takeDrafts = (sessionId: string) => api.files.takeDrafts({ sessionId, page, previous });
export const watchOtherDrafts = (options: { signal: AbortSignal }) => api.files.watchDrafts({ page }, options);

/** Hands a draft to the engine, where it outlasts the page, the session and the app. Null drops it. */
export function keepDraft({ sessionId, path }: { sessionId: string; path: string }, draft: Draft | null) {
  sendLatest(`draft ${sessionId}/${path}`, () => api.files.keepDraft({ sessionId, path, draft, page }));
}
