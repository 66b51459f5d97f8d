export { copyAttributes, readAttributes } from './attributes/attributes';
export { branchStamp, contentOf, findPipe, gitDirsOf, QUICK, REF_TABLES, valueIn } from './capture/git-files';
export { isIgnoredByNewRule } from './capture/checkout-rules';
export { FORKED_FROM, formerNames } from './capture/history';
export { linksToFolder, listIgnoredFiles, type IgnoredFile } from './capture/ignored-walk';
export { findLateWrites, packagesStamp } from './capture/installs';
export { findIncoming, KEPT_WORK } from './capture/incoming';
export {
  byFolder,
  isKind,
  isLockfile,
  isTransient,
  isToolsOwn,
  liesInOutput,
  looksBuilt,
  looksLikeOutput,
  outputTest,
} from './capture/output-names';
export { isForSecrets, isNamedAsSettings, looksLikeSettings } from './capture/settings-names';
export { LONG_SAMPLED_BYTES, mtimeAt, SAMPLED_BYTES, sampleOf, SECTION_BYTES, versionOf } from './capture/samples';
export { shapesOfNames } from './capture/shapes';
export { Markers } from './capture/reproducible';
export { HistoryCache, type History, type Span } from './history/history';
export type { Presence } from './history/presence';
export { uniqueSources } from './reversal/text-merge';
export { overlappingPaths, sameVersion, type Edits, type SnapshotEdits } from './merge/parallel-edits';
export { prefixOf } from './objects/bundle';
export { sizeOf } from './objects/garbage';
export { whyUnseen, type Position } from './objects/snapshot';
export { MODE } from './objects/trees';
export { listMissingOriginals } from './restore/changed-source';
export { bare } from './restore/lost-lines';
export { syntaxErrors } from './lines/syntax';
export { findDependents } from './restore/dependents';
export type { FileState } from './restore/plan';
export type {
  IgnoredSource,
  NamedCommit,
  RestoreMove,
  RestoreOptions,
  RestoreTarget,
  SnapshotRange,
} from './restore/restore';
export type { TimedSnapshot } from './store/amend';
export { boundedDiff } from './store/bounded-diff';
export { FolderSet } from './store/folder-set';
export { Folder } from './store/folder';
export type { Layout } from './store/layout';
export { Store } from './store/store';
export type { NewFile } from './store/with-files';
export type { RepositoryId } from './objects/repository-ids';
export { isStashFromElsewhere, unreachedAmong } from './restore/dropped-refs';
