import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import { pathText } from './limits';

/** The turn that wrote a line. */
export interface LineOrigin {
  /** Null if the turn was brought over from a session that has been deleted since. */
  sessionId: string | null;
  sessionName: string;
  agent: string;
  turn: number;
  prompt: string;
  at: number;
}

export interface FileOrigins {
  origins: LineOrigin[];
  /** For each line that was asked for, its place in `origins`. Null where that is not known. */
  lines: (number | null)[];
}

export const blameContract = {
  /** Of a file in any checkout, by its whole path, as it is on disk. With `line`, of that line alone. */
  file: oc.input(z.object({ file: pathText.min(1), line: z.int().positive().optional() })).output(type<FileOrigins>()),
};
