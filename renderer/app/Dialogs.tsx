import { InstallAgentDialog } from '../features/agents/InstallAgentDialog';
import { BisectOutputDialog } from '../features/bisect/BisectOutputDialog';
import { QuickOpen } from '../features/files/QuickOpen';
import { GoalDialog } from '../features/goals/GoalDialog';
import { LandDialog } from '../features/landing/LandDialog';
import { UndoLandingDialog } from '../features/landing/UndoLandingDialog';
import { UpdateDialog } from '../features/landing/UpdateDialog';
import { NewSessionDialog } from '../features/launch/NewSessionDialog';
import {
  ExportDialog,
  ImportDialog,
  PruneDialog,
  RemoveChartDialog,
  RemoveDamagedDialog,
} from '../features/memory/ChartDialogs';
import { OverlapsDialog } from '../features/overlaps/OverlapsDialog';
import { AddPaneDialog } from '../features/panes/AddPaneDialog';
import { OpenRepositoryDialog } from '../features/projects/OpenRepositoryDialog';
import { QueuePromptDialog } from '../features/queue/QueuePromptDialog';
import { RestoreDialog } from '../features/restore/RestoreDialog';
import { DiscardDialog } from '../features/retention/DiscardDialog';
import { ExpireEarlyDialog } from '../features/retention/ExpireEarlyDialog';
import { CloseDialog } from '../features/sessions/CloseDialog';
import { RenameDialog } from '../features/sessions/RenameDialog';
import { SharedFolderDialog } from '../features/sessions/SharedFolder';
import { SettingsDialog } from '../features/settings/SettingsDialog';
import { SetupOutputDialog } from '../features/setup/SetupPanel';
import { KeepDialog } from '../features/tasks/KeepDialog';
import { NewTaskDialog } from '../features/tasks/NewTaskDialog';
import type { Command } from '../ui/command';
import { useDialog } from '../ui/dialog-state';
import { Palette } from './Palette';
import { ShortcutSheet } from './ShortcutSheet';

export function Dialogs({ commands }: { commands: Command[] }) {
  const { dialog } = useDialog();
  switch (dialog?.kind) {
    case 'palette':
      return <Palette commands={commands} />;
    case 'open-repository':
      return <OpenRepositoryDialog />;
    case 'settings':
      return <SettingsDialog first={dialog.section} />;
    case 'shortcuts':
      return <ShortcutSheet />;
    case 'quick-open':
      return <QuickOpen session={dialog.session} />;
    case 'new-session':
      return <NewSessionDialog project={dialog.project} />;
    case 'new-task':
      return <NewTaskDialog project={dialog.project} />;
    case 'keep-attempt':
      return <KeepDialog session={dialog.session} />;
    case 'overlaps':
      return <OverlapsDialog session={dialog.session} />;
    case 'expire-early':
      return <ExpireEarlyDialog project={dialog.project} />;
    case 'install-agent':
      return <InstallAgentDialog agent={dialog.agent} />;
    case 'rename':
      return <RenameDialog session={dialog.session} />;
    case 'setup-output':
      return <SetupOutputDialog session={dialog.session} />;
    case 'close':
      return <CloseDialog session={dialog.session} />;
    case 'discard':
      return <DiscardDialog session={dialog.session} />;
    case 'queue-prompt':
      return <QueuePromptDialog session={dialog.session} />;
    case 'goal':
      return <GoalDialog session={dialog.session} />;
    case 'land':
      return <LandDialog session={dialog.session} mode={dialog.mode} />;
    case 'update-from-base':
      return <UpdateDialog session={dialog.session} from={dialog.from} />;
    case 'bisect-output':
      return <BisectOutputDialog finding={dialog.finding} />;
    case 'undo-landing':
      return <UndoLandingDialog session={dialog.session} />;
    case 'shared-folder':
      return <SharedFolderDialog session={dialog.session} other={dialog.other} />;
    case 'restore':
      return <RestoreDialog session={dialog.session} request={dialog.request} />;
    case 'add-pane':
      return <AddPaneDialog />;
    case 'remove-chart':
      return <RemoveChartDialog project={dialog.project} chart={dialog.chart} />;
    case 'remove-damaged-chart':
      return <RemoveDamagedDialog project={dialog.project} file={dialog.file} />;
    case 'prune-charts':
      return <PruneDialog project={dialog.project} />;
    case 'import-charts':
      return <ImportDialog checkouts={dialog.checkouts} />;
    case 'export-charts':
      return <ExportDialog checkouts={dialog.checkouts} />;
    // The turn bar draws the list of turns, anchored to itself.
    case 'find-turn':
    case undefined:
      return null;
  }
}
