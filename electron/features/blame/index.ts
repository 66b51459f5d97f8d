export { blameFeature } from './feature';
export { recordLandedLines, recordsWritten } from './record';
