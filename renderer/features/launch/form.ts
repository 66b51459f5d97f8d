import type { StartingPoint } from '../../../shared/forge';
import type { EarlierConversation } from '../../../shared/forks';
import { setTypedText, typedStore, typedText } from '../../lib/typed-text';
import { FIRST_PROMPT } from './actions';

export const BLANK = {
  agent: '',
  name: '',
  branch: '',
  base: '',
  /** The pull request or the issue to start from, and the text that an issue put in the prompt. */
  source: null as (Exclude<StartingPoint, { kind: 'branch' }> & { prompt?: string }) | null,
  conversation: null as EarlierConversation | null,
  verify: false,
  addDirs: '',
  args: '',
  inCheckout: false,
  startIn: '',
  withChanges: false,
};

/** The half-filled form of each project. */
export const useForms = typedStore<typeof BLANK>('new-session');

/** An issue's text goes below what the user has typed, in the place of an earlier issue's. */
export function setSource(projectId: string, item: StartingPoint | null, prompt?: string): void {
  const form = { ...BLANK, ...useForms.getState()[projectId] };
  const typed = typedText(FIRST_PROMPT)
    .replace(form.source?.prompt ?? '', '')
    .trim();
  setTypedText(FIRST_PROMPT, [typed, prompt].filter(Boolean).join('\n\n') || undefined);
  const source = item && item.kind !== 'branch' ? { ...item, prompt } : null;
  const branch = item?.kind === 'branch' ? item.name : item ? '' : form.branch;
  useForms.setState({ [projectId]: { ...form, source, branch, inCheckout: form.inCheckout && !item } });
}

/** The conversation speaks of its checkout's files as they are, so those go along. */
export function setConversation(projectId: string, conversation: EarlierConversation): void {
  const form = { ...BLANK, ...useForms.getState()[projectId] };
  useForms.setState({ [projectId]: { ...form, conversation, agent: conversation.agent, withChanges: true } });
}
