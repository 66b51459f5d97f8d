export { undoFeature } from './feature';
