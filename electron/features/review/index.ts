export { draftsOf } from './drafts';
export { reviewFeature } from './feature';
export type { PlacedFinding } from './findings';
export { reviewHistoryOf } from './history';
