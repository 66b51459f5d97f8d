export { findCheckEdits } from './check-edits';
export { excerpt } from './excerpt';
export { checksFeature } from './feature';
export { failuresText } from './prompts';
export type { CheckedOutput } from './results';
export type { ScratchRunner } from './scratch/runner';
export { verifierOf, type CheckedTurn } from './verifier';
export { landingWarnings } from './warnings';
