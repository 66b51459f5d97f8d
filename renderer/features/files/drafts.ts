import type { Draft } from '../../../shared/files';
import { api } from '../../engine/connection';

const PAUSE_MS = 200;

const PAGE_KEY = 'turnwise.page';

/** Names this load of the page, whose drafts are its own. A duplicated tab copies the storage, so each load has a new name. */
const page = crypto.randomUUID();
const previous = sessionStorage.getItem(PAGE_KEY);
sessionStorage.setItem(PAGE_KEY, page);

export const takeDrafts = (sessionId: string) => api.files.takeDrafts({ sessionId, page, previous });
export const watchOtherDrafts = (options: { signal: AbortSignal }) => api.files.watchDrafts({ page }, options);

/** The edits that only this page knows of. */
const unsent = new Map<string, { sessionId: string; path: string; draft: Draft | null }>();

/** Hands a draft to the engine, where it outlasts the page, the session and the app. Null drops it. */
export function keepDraft({ sessionId, path }: { sessionId: string; path: string }, draft: Draft | null) {
  unsent.set(`${sessionId}/${path}`, { sessionId, path, draft });
  if (!sending) void send();
}

let sending = false;

async function send() {
  sending = true;
  while (unsent.size > 0) {
    for (const [key, entry] of unsent) {
      try {
        await api.files.keepDraft({ ...entry, page });
        if (unsent.get(key) === entry) unsent.delete(key);
      } catch {
        // The draft is sent again once the engine is back.
      }
    }
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  }
  sending = false;
}

addEventListener('beforeunload', (event) => {
  if (unsent.size > 0) event.preventDefault();
});
