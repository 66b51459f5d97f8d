// Every version of Turnwise must understand this file in the same way, so it can only be added to.

/** The answer to `GET /hello?challenge=…`, by which a page knows its engine before it presents a token. */
export interface Hello {
  version: string;
  /** Random for each start of the engine. */
  run: string;
  /** The HMAC-SHA-256 of `proofText` under the key. */
  proof: string;
  /** Only for a request that has the `token`. It is the same for each engine of this data folder on this port. */
  key?: string;
}

export const proofText = (run: string, challenge: string) => `proof ${run} ${challenge}`;

/** A run's token is the HMAC of this under the key, so a page that has the key can work out the next one. */
export const tokenText = (run: string) => `token ${run}`;

/** The socket `/control` takes these. It closes when the engine has stopped. */
export type ControlRequest = 'stop' | 'stop-if-idle';

/** The code with which `/control` closes if a full disk kept turns from being saved. The reason is in how many sessions. */
export const STOPPED_UNSAVED = 4000;

/** Sent instead by an engine that is not idle. */
export interface StillBusy {
  liveSessions: number;
}
