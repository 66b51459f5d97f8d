export { overlapsFeature } from './feature';
