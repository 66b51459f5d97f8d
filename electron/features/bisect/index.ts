export { bisectFeature } from './feature';
