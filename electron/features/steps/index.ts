export { stepsFeature } from './feature';
