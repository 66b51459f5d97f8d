export { runFeature } from './feature';
