import { proofText, tokenText, type Hello } from '../../shared/handshake';
import { ConnectionLost } from './link';

const STORED = 'turnwise.token';
const HELLO_MS = 10_000;

/** The key outlasts an engine, so it is never stored: after a reload, whatever listens on this port can read storage. */
let key: string | undefined;

/** Moves the token from the address bar, where a shared screen would show it, to storage that survives a reload. */
export function takeToken(): string {
  const fresh = new URLSearchParams(location.hash.slice(1)).get('token');
  if (fresh) {
    key = undefined;
    sessionStorage.setItem(STORED, fresh);
    history.replaceState(null, '', location.pathname);
  }
  return sessionStorage.getItem(STORED) ?? '';
}

/**
 * Asks whatever listens on this port to prove that it is this page's engine, or its successor, and then takes up that
 * one's token. Resolves to its version, or to null for a stranger. Rejects if no engine answers.
 */
export async function greetEngine(): Promise<string | null> {
  const token = takeToken();
  const challenge = crypto.randomUUID();
  // The first greeting goes to the server that has just sent this page.
  const query = new URLSearchParams(key ? { challenge } : { challenge, token });
  const hello: Hello = await fetch(`/hello?${query}`, { cache: 'no-store', signal: AbortSignal.timeout(HELLO_MS) })
    .then((response) => response.json())
    .catch((error: unknown) => Promise.reject(new ConnectionLost(error)));
  key ??= hello.key;
  if (!key || hello.proof !== (await sign(key, proofText(hello.run, challenge)))) return null;
  sessionStorage.setItem(STORED, await sign(key, tokenText(hello.run)));
  return hello.version;
}

async function sign(secret: string, text: string): Promise<string> {
  const encoder = new TextEncoder();
  const hmac = await crypto.subtle.importKey('raw', encoder.encode(secret), { name: 'HMAC', hash: 'SHA-256' }, false, [
    'sign',
  ]);
  const bytes = new Uint8Array(await crypto.subtle.sign('HMAC', hmac, encoder.encode(text)));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}
