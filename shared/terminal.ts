import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import { shellQuote } from './shell-quote';
import { FIRST_SHELL } from './workspace';

const MAX_UPLOAD_MEGABYTES = 10;
export const MAX_UPLOAD_BYTES = MAX_UPLOAD_MEGABYTES * 1024 * 1024;
export const MAX_PATHS_ASKED = 100;
export const MAX_PATH_LENGTH = 1000;

export const tooLargeToPaste = (name: string) =>
  `${name} is over ${MAX_UPLOAD_MEGABYTES} MB, the limit for a pasted or dropped file. Type its path instead.`;

/** As one word for a shell, which is also how the agents read a pasted path. Windows names hold no double quote. */
export const quotePath = (path: string) => (path.startsWith('/') ? shellQuote(path) : `"${path}"`);

const session = z.object({ sessionId: z.string() });

const shell = session.extend({
  tab: z
    .string()
    .regex(/^[1-9]\d{0,5}$/)
    .default(FIRST_SHELL),
});

export const terminalContract = {
  /** Starts a shell beside the agent, unless it is running. */
  openShell: oc.input(shell).output(type<void>()),
  /** Ends it and all that it started. */
  closeShell: oc.input(shell).output(type<void>()),
  /** Keeps a pasted or dropped file outside the worktree, and gives its path. */
  upload: oc.input(session.extend({ name: z.string().max(1000), base64: z.string() })).output(type<string>()),
  /** For each path, the file of the session's folder that it names, from that folder; or null. */
  findFiles: oc
    .input(session.extend({ paths: z.array(z.string().max(MAX_PATH_LENGTH)).max(MAX_PATHS_ASKED) }))
    .output(type<(string | null)[]>()),
};
