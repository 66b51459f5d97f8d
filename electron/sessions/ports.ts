import { once } from 'node:events';
import { createServer } from 'node:net';
import { PORTS_A_SESSION } from '../../shared/workspace';

/** Above the ports that servers take by habit, and below those that systems hand out. */
const [FIRST, END] = [21_000, 32_000];

async function isFree(port: number): Promise<boolean> {
  const server = createServer().listen(port, '127.0.0.1');
  const free = await once(server, 'listening').then(
    () => true,
    () => false,
  );
  if (free) await once(server.close(), 'close');
  return free;
}

/** The first port of a range that no open session has and nothing listens on. Null if there is none. */
export async function freeRange(taken: Set<number | null>): Promise<number | null> {
  for (let first = FIRST; first < END; first += PORTS_A_SESSION) {
    if (taken.has(first)) continue;
    const free = await Promise.all(Array.from({ length: PORTS_A_SESSION }, (_, offset) => isFree(first + offset)));
    if (free.every(Boolean)) return first;
  }
  return null;
}
