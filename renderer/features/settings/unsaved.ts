import { create } from 'zustand';
import type { AgentEntry } from '../../../shared/agent-settings';
import type { Endpoint } from '../../../shared/memory';
import type { EditableSettings } from '../../../shared/settings';
import { api } from '../../engine/connection';
import { editsOf, type AgentForm } from './agent-forms';
import { changedLeaves, withLeaves, type Leaves } from './leaves';

/** Only what the user has changed, so that an edit of the file made meanwhile stays. */
interface Unsaved {
  edits?: Leaves<EditableSettings>;
  /** With the agents as they were when the forms were made, so that one added to the file since is not removed. */
  agents?: { entries: AgentEntry[]; forms: AgentForm[] };
  endpoint?: Partial<Endpoint>;
}

/** Outlasts the dialog until Save or Cancel. It can hold a key, so it stays out of the browser's storage. */
export const useUnsavedSettings = create<Unsaved>(() => ({}));

export const hasChanges = ({ edits, agents, endpoint }: Unsaved) => !!(edits ?? agents ?? endpoint);

export const dropUnsavedSettings = () => useUnsavedSettings.setState({}, true);

/** A control gives a whole setting, such as the font, of which the user has changed one part. */
export function editSettings(shown: EditableSettings, patch: Partial<EditableSettings>) {
  const changed = changedLeaves(shown, { ...shown, ...patch });
  useUnsavedSettings.setState(({ edits = {} }) => ({ edits: withLeaves(edits, changed) }));
}

/** Lays the changes over the file as it is now. */
export async function saveSettings() {
  const { edits = {}, agents, endpoint } = useUnsavedSettings.getState();
  if (endpoint) await api.memory.setEndpoint({ ...(await api.memory.endpoint()), ...endpoint });
  const all = Object.entries(withLeaves(await api.settings.get(), edits));
  const edited = Object.fromEntries(all.filter(([key]) => key in edits)) as Partial<EditableSettings>;
  await api.settings.update({ ...edited, agents: agents ? editsOf(agents.entries, agents.forms) : [] });
  dropUnsavedSettings();
}

addEventListener('beforeunload', (event) => {
  if (hasChanges(useUnsavedSettings.getState())) event.preventDefault();
});
