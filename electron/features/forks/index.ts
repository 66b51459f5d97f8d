export { beganInCheckout, relativesOf } from './family';
export { forksFeature } from './feature';
export { forkRowOf, type Parting } from './rows';
