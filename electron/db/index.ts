export { openCheckedDatabase, type Database } from './database';
export { damageNotice } from './notice';
export type { RestoreRow, SessionRow, StoredPrompt, TurnRow } from './rows';
export { defineTable, Table, type TableSchema } from './table';
