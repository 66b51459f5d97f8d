export { goalsFeature } from './feature';
