export { proposalFeature } from './feature';
