export type { Encoder } from './encoder';
export { isFetchDue, MODEL, modelStamp, modelStatus, ownModelFolder, WIDTH } from './files';
