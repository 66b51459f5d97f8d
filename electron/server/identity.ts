import { createHmac, randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { z } from 'zod';
import { version } from '../../package.json';
import { proofText, tokenText, type Hello } from '../../shared/handshake';
import { tokenMatches } from './access';

const stored = z.object({ secret: z.string().length(64), port: z.int().min(0).max(65_535) });

const random = () => randomBytes(32).toString('hex');
const sign = (key: string, text: string) => createHmac('sha256', key).update(text).digest('hex');

/** What an engine leaves for the next, so that open pages find it and know it. */
export function readIdentity(file: string): z.infer<typeof stored> {
  try {
    return stored.parse(JSON.parse(readFileSync(file, 'utf8')));
  } catch {
    // A new one costs no more than opening the new address.
    return { secret: random(), port: 0 };
  }
}

export function assumeIdentity(file: string, secret: string, port: number) {
  writeFileSync(file, JSON.stringify({ secret, port }), { mode: 0o600 });
  // Otherwise a program that took the old port could pass a page's challenge on to the engine's new one.
  const key = sign(secret, `port ${port}`);
  const run = random();
  const token = sign(key, tokenText(run));
  const hello = (query: URLSearchParams): Hello => ({
    version,
    run,
    proof: sign(key, proofText(run, query.get('challenge') ?? '')),
    key: tokenMatches(query.get('token'), token) ? key : undefined,
  });
  return { token, hello };
}
