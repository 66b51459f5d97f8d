import { z } from 'zod';

/** Where an engine listens, and the token that every socket must present. */
export interface Endpoint {
  port: number;
  token: string;
}

/** The token rides in the fragment, which a browser never sends to a server. */
export const appUrl = ({ port, token }: Endpoint, projectId?: string) =>
  `http://127.0.0.1:${port}/${projectId ? `?project=${projectId}` : ''}#token=${token}`;

/** The socket that carries the calls in `contract.ts`. */
export const apiUrl = (host: string, token: string) => `ws://${host}/api?token=${token}`;

/** The socket of a session's terminal, or of a `tab` beside it: bytes as binary frames both ways, the messages below as JSON. */
export const terminalUrl = (host: string, token: string, sessionId: string, tab: string | null = null) =>
  `ws://${host}/terminal?token=${token}&session=${sessionId}${tab ? `&tab=${tab}` : ''}`;

export const viewerMessage = z.discriminatedUnion('type', [
  z.object({ type: z.literal('resize'), cols: z.int().min(2).max(1000), rows: z.int().min(1).max(1000) }),
  /** Sent for every binary frame, once it is drawn. Output pauses for a viewer that falls behind. */
  z.object({ type: z.literal('ack'), bytes: z.int().nonnegative() }),
]);
export type ViewerMessage = z.infer<typeof viewerMessage>;

/** Of the engine's machine, and empty off Windows. A view must wrap and resize as the engine's screen does. */
export interface WindowsPty {
  backend?: 'conpty';
}

export type TerminalMessage =
  /** Reset to this size; the binary frames that follow redraw the screen and then continue it. */
  | { type: 'screen'; cols: number; rows: number; windowsPty?: WindowsPty }
  /** The terminal took this size at this point in its output. */
  | { type: 'size'; cols: number; rows: number };

export const SCROLLBACK_LINES = 5000;
