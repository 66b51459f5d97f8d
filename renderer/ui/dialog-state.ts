import { create } from 'zustand';
import type { Finding } from '../../shared/bisect';
import type { LandingMode } from '../../shared/landing';
import type { NamedCheckout, ShownChart } from '../../shared/memory';
import type { RestoreRequest } from '../../shared/turns';
import type { Agent, Project, Session } from '../../shared/workspace';

export type SettingsSection = 'General' | 'Agents' | 'Verification' | 'Memory' | 'Snapshots';

export type OpenDialog =
  | { kind: 'palette' | 'open-repository' | 'shortcuts' | 'find-turn' }
  | { kind: 'settings'; section?: SettingsSection }
  | { kind: 'quick-open'; session: Session }
  | { kind: 'new-session' | 'new-task' | 'expire-early' | 'prune-charts'; project: Project }
  | { kind: 'add-pane' }
  | { kind: 'remove-chart'; project: Project; chart: ShownChart }
  | { kind: 'remove-damaged-chart'; project: Project; file: string }
  | { kind: 'import-charts' | 'export-charts'; checkouts: NamedCheckout[] }
  | { kind: 'install-agent'; agent: Agent }
  | { kind: 'rename' | 'close' | 'discard' | 'queue-prompt' | 'setup-output' | 'goal'; session: Session }
  | { kind: 'land'; session: Session; mode?: LandingMode }
  | { kind: 'update-from-base'; session: Session; from?: string }
  | { kind: 'bisect-output'; finding: Finding }
  | { kind: 'overlaps' | 'keep-attempt'; session: Session }
  | { kind: 'undo-landing'; session: Session }
  | { kind: 'shared-folder'; session: Session; other: Session }
  | { kind: 'restore'; session: Session; request: RestoreRequest };

/** One dialog at a time: opening another replaces it. */
export const useDialog = create<{ dialog: OpenDialog | null; back?: OpenDialog }>(() => ({ dialog: null }));

export const openDialog = (dialog: OpenDialog) => useDialog.setState({ dialog }, true);
/** Opens `back` when this one closes. */
export const openDialogFrom = (back: OpenDialog, dialog: OpenDialog) => useDialog.setState({ dialog, back });
export const closeDialog = () => useDialog.setState(({ back }) => ({ dialog: back ?? null }), true);

/** For work that ends later, by when the user may have moved on to another dialog. */
export function closeDialogOfKind(kind: OpenDialog['kind']) {
  if (useDialog.getState().dialog?.kind === kind) closeDialog();
}
