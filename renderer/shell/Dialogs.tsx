import { InstallAgentDialog } from '../agents/InstallAgentDialog';
import type { Command } from '../commands/command';
import { Palette } from '../commands/Palette';
import { ShortcutSheet } from '../commands/ShortcutSheet';
import { QuickOpen } from '../files/QuickOpen';
import { LandDialog } from '../landing/LandDialog';
import { UndoLandingDialog } from '../landing/UndoLandingDialog';
import { UpdateDialog } from '../landing/UpdateDialog';
import { ExportDialog, ImportDialog, PruneDialog, RemoveChartDialog, RemoveDamagedDialog } from '../memory/dialogs';
import { OverlapsDialog } from '../overlaps/OverlapsDialog';
import { AddPaneDialog } from '../panes/AddPaneDialog';
import { OpenRepositoryDialog } from '../projects/OpenRepositoryDialog';
import { RestoreDialog } from '../restore/RestoreDialog';
import { CloseDialog } from '../sessions/CloseDialog';
import { DiscardDialog } from '../sessions/DiscardDialog';
import { NewSessionDialog } from '../sessions/NewSessionDialog';
import { QueuePromptDialog } from '../sessions/QueuePromptDialog';
import { RenameDialog } from '../sessions/RenameDialog';
import { SharedFolderDialog } from '../sessions/SharedFolder';
import { ExpireEarlyDialog } from '../settings/ExpireEarlyDialog';
import { SetupDialog } from '../sessions/SetupPanel';
import { SettingsDialog } from '../settings/SettingsDialog';
import { KeepDialog } from '../tasks/KeepDialog';
import { NewTaskDialog } from '../tasks/NewTaskDialog';
import { BisectOutputDialog } from '../verify/BisectOutputDialog';
import { GoalDialog } from '../verify/GoalDialog';
import { useDialog } from './dialog-state';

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
      return <SetupDialog session={dialog.session} />;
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
