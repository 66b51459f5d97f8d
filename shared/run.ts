import { oc, type } from '@orpc/contract';
import { z } from 'zod';

export interface ListeningPort {
  port: number;
  url: string;
}

/** The only addresses that are framed. A content security policy has no way to name `[::1]`. */
export const FRAMED_HOSTS = ['127.0.0.1', 'localhost'];

export function isFrameable(address: string): boolean {
  const url = URL.canParse(address) ? new URL(address) : null;
  return url?.protocol === 'http:' && FRAMED_HOSTS.includes(url.hostname) && !url.username && !url.password;
}

export const ONLY_LOOPBACK = 'The preview shows only http://localhost and http://127.0.0.1.';

/** `isPage`: it answers with HTML and no error, as an app does and its API does not. */
export type Framing = { status: 'allowed'; isPage: boolean } | { status: 'unreachable' | 'forbidden'; reason: string };

const session = z.object({ sessionId: z.string() });

export const runContract = {
  /** Starts the project's `run` command in its own terminal, unless it is running. */
  start: oc.input(session),
  /** Ends it and all that it started. */
  stop: oc.input(session),
  /** What its terminal shows. */
  screen: oc.input(session).output(type<string>()),
  /** Whether the page at `url` answers, and lets a page of `origin` frame it. A browser does not tell. */
  framing: oc
    .input(z.object({ url: z.string().max(4000).refine(isFrameable, ONLY_LOOPBACK), origin: z.string().max(100) }))
    .output(type<Framing>()),
};
