export { checkoutOf, defaultBase, deleteBranch, follow, prepareBranch } from './branches';
export { addWorktree } from './check-out';
export { copyChanges, uncommittedFiles } from './copy-changes';
export { copyIgnored, ignoredMatching, includedFiles } from './copy-ignored';
export { forgetDeletions, rewindDeletion } from './deletions';
export { logFaultOf } from './faults';
export { leftovers, sameContent } from './files-on-disk';
export { noteFolder } from './folder-identity';
export { awaitsRescue, folderIsGone, isCheckout } from './folder-state';
export { notingGenerated } from './generated';
export { requireEncrypted, requireSameLock } from './git-crypt';
export { onceIgnored } from './ignored-work';
export { findInstalledEdits, sortInstalledWrites } from './installed-edits';
export { bringBackLargeFiles, keepLargeFiles } from './large-files';
export { followLostIgnored } from './lost-ignored';
export { listSetAside } from './only-aside';
export {
  branchLacksWork,
  forgetRemoval,
  lateWritesOf,
  noteRemoval,
  removalOf,
  repositoryOf,
  unheldInExtraFolders,
  unheldWork,
} from './last-work';
export { keepLatest } from './latest';
export { compareWithBranch, type Differences } from './losses';
export { freeBranch, freeFolder, keptRefsOf, worktreeParent } from './names';
export { isPublished } from './published';
export { SAVED, saveWork, STAGED } from './save-work';
export { SessionFiles } from './session-files';
export {
  batchesOf,
  bringBack,
  bringBackGenerated,
  discardSetAside,
  preservingFiles,
  setAside,
  setAsideCopies,
  setAsideFolder,
} from './set-aside';
export { findSaved, moveBeside, moveSavedOff, savedOnTopOf, waitingWork, workBranchOf } from './saved-branch';
export { unsaveWork } from './unsave-work';
export {
  adoptWorktree,
  isOrphaned,
  locateWorktree,
  refuseOrphaned,
  removeWorktree,
  requireRemovable,
} from './worktree';
export { writeOut } from './write-out';
export { keepClones, keptClones } from './kept-clones';
export { restoreBranch } from './lost-branch';
export { MERGED, replaceBase, replaceMerges } from './lost-base';
export { restoreSubmodules } from './lost-submodules';
export { adoptSubmodules } from './adopt-submodules';
export { incomingOf, inheritIncoming, noteIncoming } from './incoming';
export { freeClonesOfDeleted, freeKeptClones, markClonesOfDeleted } from './free-clones';
export { areOnRemotes, askRemotes, FETCH, notReached } from './on-remote';
export { cloneAt, hasUnpushed, modulesOf, submoduleClones } from './submodule-clones';
export { followSubmodules, FROM_DISK, resolveUrl } from './submodules';
export { moveAs } from './move-files';
export { wasRecorded } from './gitlinks';
