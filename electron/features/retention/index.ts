export { retentionFeature } from './feature';
