import { ArrowDownToLine, GitMerge, GitPullRequestArrow, RefreshCw, Undo2 } from 'lucide-react';
import type { LandingMode } from '../../../shared/landing';
import type { Session } from '../../../shared/workspace';
import { KEYS } from '../../lib/keys';
import { available, type Command } from '../../ui/command';
import { landDialog, undoLandingDialog, updateFromBaseDialog } from './dialogs';

export const showLanding = (session: Session, mode?: LandingMode) => landDialog.open({ session, mode });

export const landingCommands = (session: Session): Command[] =>
  available([
    { title: 'Land…', icon: GitMerge, key: KEYS.land, run: () => showLanding(session) },
    { title: 'Open a pull request…', icon: GitPullRequestArrow, run: () => showLanding(session, 'pr') },
    session.ownWorktree &&
      !session.folderGone && {
        title: 'Update from the base…',
        icon: RefreshCw,
        run: () =>
          updateFromBaseDialog.open({ session, remoteBase: !!session.pullRequest || !!session.landed?.pushed }),
      },
    session.ownWorktree &&
      !session.folderGone && {
        title: 'Pull changes…',
        icon: ArrowDownToLine,
        run: () => updateFromBaseDialog.open({ session, pull: true }),
      },
    { title: 'Take back the last landing…', icon: Undo2, run: () => undoLandingDialog.open({ session }) },
  ]);
