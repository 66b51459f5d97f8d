export { DiffLine } from './DiffLine';
export { encodingNote } from './encoding-note';
export { hasEncodingChoice, pickEncoding, readDiff, readHunks, useDiff, type Diff } from './read-diff';
export {
  CONTEXT,
  LINE_HEIGHT,
  rowsOf,
  runOf,
  withoutEnding,
  type GapRow,
  type LineRow,
  type Row,
  type Side,
  type TextDiff,
} from './rows';
export { SmallDiff } from './SmallDiff';
