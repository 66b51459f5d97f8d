export { attachOrStart, type StartFailure } from './attach';
export { connect, type Client } from './client';
export { readEndpoint, writeEndpoint, type RunningEngine } from './endpoint-file';
export { NoAnswer, OtherVersion, retireOtherVersion, stopEngine, type ConfirmReplace } from './engine-control';
export { EngineRunning, holderOf, isLocked, lockForEngine } from './engine-lock';
