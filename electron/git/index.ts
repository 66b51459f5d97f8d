export { asOptions, Git, MINIMUM_GIT, nulSeparated, WITH_REF_FILES } from './git';
export { listIgnoredTops } from './ignored-tops';
export { GitPipe, terminated, type ReplyLength } from './pipe';
export { asChange, parseChanges, parseEdits, type Edit } from './raw-diff';
export { readReflog, type ReflogEntry } from './reflog';
export { ignoredPaths, statusOf } from './status';
export { storeGit } from './store-git';
export { listSubmodules } from './submodules';
export { asAbsent, refsBesides, UserGit } from './user-git';
export { listWorktrees } from './worktree-list';
export {
  fetchBranch,
  isPushed,
  listRemotes,
  parseRemoteBranch,
  QUICK_FETCH_MS,
  setUpstream,
  trackingName,
  trackingRef,
  upstreamOf,
  type RemoteBranch,
} from './remotes';
export { lockOf, refLocks } from './locks';
export { REBASE_FOLDERS, unfinishedOperation } from './unfinished';
