export { findCheckEdits } from './check-edits';
export { excerpt } from './excerpt';
export { checksFeature } from './feature';
export { failuresText } from './prompts';
export type { CheckedOutput } from './results';
export { Scratch } from './scratch/scratch';
export { verifierOf, type CheckedTurn } from './verifier';
export { landingWarnings } from './warnings';
