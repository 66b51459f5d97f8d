export type { Encoder } from './encoder';
export { isFetchDue, MODEL, modelStatus, ownModelFolder, WIDTH } from './files';
