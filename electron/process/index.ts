export { BoundedOutput } from './bounded-output';
export {
  because,
  collect,
  DEFAULT_TIMEOUT_MS,
  ExitFailure,
  Failure,
  failureOf,
  runProgram,
  startProgram,
  type Program,
  type RunOptions,
} from './run';
export { runShellCommand } from './shell-command';
export { cancelAllProcesses, startProcess, Supervisor, type Limits, type ProgramExit } from './start';
export { endProcessTree, listDescendants } from './tree';
export { Listeners, type Listener } from './listeners';
export { detachedJobs, type DetachedJob } from './detached';
export { readStat } from './proc';
export { shellJobs } from './shell-jobs';
