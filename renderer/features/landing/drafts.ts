import type { RequestText } from '../../../shared/forge';
import { typedStore } from '../../lib/typed-text';

/** What the user has typed in place of drafted messages. `commits` goes by the keys of planned commits. */
export interface EditedMessages {
  message?: string;
  commits: Record<string, string>;
  request?: Partial<RequestText>;
}

const UNTOUCHED: EditedMessages = { commits: {} };

/** Outlives the dialog, which the user leaves to fix what a hook complained of. */
const useDrafts = typedStore<EditedMessages>('landing');

export const useDraft = (sessionId: string) => useDrafts((drafts) => drafts[sessionId] ?? UNTOUCHED);
export const setDraft = (sessionId: string, draft?: EditedMessages) => useDrafts.setState({ [sessionId]: draft });
