export { attentionFeature } from './feature';
