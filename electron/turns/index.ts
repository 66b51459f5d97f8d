export { Estimator } from './estimator';
export { describeTurn, DISREGARD, noteOf, notesIn, withCorrection, withoutNote, withoutSpaces } from './note';
export type { RecorderEvent } from './recorder';
export { Recording } from './recording';
export { SessionFolders, type LockedFolders } from './session-folders';
export { restoreId, Stores } from './stores';
export { Timeline } from './timeline';
export { refNumber, setPost, totalsOf } from './turn-snapshots';
export { flipsOf, standingPicks, undoneTurns } from './undone';
