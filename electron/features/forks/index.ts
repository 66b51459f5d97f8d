export { forksFeature } from './feature';
export { agentOfTurn, forkRowOf, type ForkRow } from './rows';
