import { create } from 'zustand';
import type { AgentEntry } from '../../../shared/agent-settings';
import type { Endpoint } from '../../../shared/memory';
import type { EditableSettings } from '../../../shared/settings';
import type { AgentForm } from './agent-forms';

interface Unsaved {
  edits?: Partial<EditableSettings>;
  /** With the agents as they were when the forms were made, so that one added to the file since is not removed. */
  agents?: { entries: AgentEntry[]; forms: AgentForm[] };
  endpoint?: Endpoint;
}

/** Outlasts the dialog until Save or Cancel. It can hold a key, so it stays out of the browser's storage. */
export const useUnsavedSettings = create<Unsaved>(() => ({}));

export const dropUnsavedSettings = () => useUnsavedSettings.setState({}, true);
