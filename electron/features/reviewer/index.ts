export { reviewerFeature } from './feature';
export { reviewerOf } from './reviewer';
