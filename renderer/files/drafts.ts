import type { Draft } from '../../shared/files';
import { api } from '../engine/connection';

const PAUSE_MS = 200;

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
        await api.files.keepDraft(entry);
        if (unsent.get(key) === entry) unsent.delete(key);
      } catch {
        // It is sent again once the engine is back.
      }
    }
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  }
  sending = false;
}

addEventListener('beforeunload', (event) => {
  if (unsent.size > 0) event.preventDefault();
});
