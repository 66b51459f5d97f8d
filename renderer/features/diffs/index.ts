export { DiffLine } from './DiffLine';
export { readHunks, useDiff, type Diff } from './read-diff';
export {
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
