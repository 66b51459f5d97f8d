export { AgentRun, endSessionProcesses, SESSION_VARIABLE } from './agent/agent-run';
export { withAdditions } from './agent/prompt-queue';
export { hasMadeBranch } from './branch';
export type { Change, Context } from './context';
export type { Events, Planning } from './events';
export {
  defineFeature,
  perEngine,
  perSession,
  type CallContext,
  type Core,
  type FeatureParts,
  type HttpHandler,
} from './feature';
export { closeSession } from './lifecycle/close';
export { createSession } from './lifecycle/create';
export { baseStateOf, findStart } from './lifecycle/start';
export { HEARTBEAT_MS, recoverFromCrash } from './lifecycle/recovery';
export { removeProject } from './lifecycle/remove-project';
export { resumeSession, resumeSuspended, retrySetup } from './lifecycle/resume';
export { endTurn, startTurn } from './manual-turns';
export { refuseNamedPipes } from './named-pipes';
export { askOnce, oneShotAgent } from './one-shot';
export { asDependents } from './restore/dependents';
export { snapshotsOf, undoMove } from './restore/plan';
export { fillWorktree, restore } from './restore/restore';
export { historyOf } from './spans';
export { Session, type LockedSession } from './session';
export { Sessions } from './sessions';
export { SHELLS_EVERY_MS, ShellUse } from './shell-use';
export { fileNamed, keepUpload } from './terminal-files';
export { keyOfPick, originOf } from './turn-origin';
export { baseViewOf } from './view';
export { hasNothingToDo, turnOfPrompt, untilSettled } from './waiting';
export { pathForAgent, workingFolder } from './working-folder';
