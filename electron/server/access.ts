import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { FRAMED_HOSTS } from '../../shared/run';

/**
 * A foreign `Host` is a rebound DNS name, and a foreign `Origin` is another page, perhaps a local dev server.
 * The port is free to differ from the engine's, as it does through an SSH tunnel.
 */
export function fromOwnPage({ host, origin }: IncomingHttpHeaders): boolean {
  return /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host ?? '') && (origin === undefined || origin === `http://${host}`);
}

const digest = (text: string) => createHash('sha256').update(text).digest();

export const tokenMatches = (given: string | null, token: string) =>
  timingSafeEqual(digest(given ?? ''), digest(token));

export const securityHeaders = (host: string) => ({
  'Content-Security-Policy': [
    "default-src 'none'",
    "script-src 'self'",
    // xterm writes style elements and attributes. No style can load anything from elsewhere.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "font-src 'self'",
    "worker-src 'self'",
    `connect-src 'self' ws://${host}`,
    `frame-src ${FRAMED_HOSTS.map((name) => `http://${name}:*`).join(' ')}`,
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; '),
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
});
