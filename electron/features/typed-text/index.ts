export { typedTextFeature } from './feature';
