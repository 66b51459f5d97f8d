export { filesFeature } from './feature';
