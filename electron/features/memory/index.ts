export { Checkout } from './checkout';
export { memoryFeature } from './feature';
export { Memory } from './memory';
export { memoryNote } from './note';
