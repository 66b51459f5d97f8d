/** The processes of macOS or Windows, read synchronously, so that a list has its place among other events. */
export interface ProcessTable {
  list(): Process[];
  /** As those of a `DetachedJob`. NaN if the system does not say. */
  countsOf(pid: number): { written: number; ran: number };
  /** Each is missing or empty where the system hides it. */
  detailsOf(pid: number): { args?: string[]; environment: string[]; folder?: string };
}

export interface Process {
  pid: number;
  /** Null once the process that started it has ended. */
  parent: number | null;
  startedAt: number;
  /** It was started as the agents start a command, and not as they start a tool server. */
  isCommand: boolean;
}

export const sumAt = (fields: Buffer, offsets: number[]) =>
  offsets.reduce((sum, offset) => sum + Number(fields.readBigUInt64LE(offset)), 0);
