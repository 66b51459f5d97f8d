export { forksFeature } from './feature';
export { forkRowOf, type ForkRow } from './rows';
