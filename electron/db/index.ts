export { openCheckedDatabase, type Database } from './database';
export { damageNotice } from './notice';
export type {
  CopySourceRow,
  Extent,
  PickedTurn,
  TurnOrigin,
  TurnPresence,
  RestoreRow,
  SessionRow,
  StoredPrompt,
  TurnRow,
} from './rows';
export { defineTable, Table, type TableSchema } from './table';
