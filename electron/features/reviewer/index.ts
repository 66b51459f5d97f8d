export { reviewerFeature } from './feature';
export { jsonInProse } from './json-in-prose';
export { reviewerOf } from './reviewer';
