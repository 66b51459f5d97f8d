import { setTimeout as delay } from 'node:timers/promises';
import { figure } from '../figures';
import { startEngine, type Engine } from './engine';
import { row } from './report';

const WARM_UP = 20;
const SESSIONS = 500;
const AT_ONCE = 4;
/** Longer than an idle git process lives. */
const SETTLE_MS = 20_000;

async function openAndClose(engine: Engine, count: number) {
  const live = async () => {
    const session = await engine.open('shell');
    await session.keys('seq 2000; sleep 600 &\r');
    await session.turn({ 'note.txt': session.sessionId });
    await engine.api.sessions.close({ sessionId: session.sessionId, removeWorktree: true });
  };
  for (let done = 0; done < count; done += AT_ONCE) await Promise.all(Array.from({ length: AT_ONCE }, live));
  await engine.ask('heap');
  await delay(SETTLE_MS);
  const held = { processes: engine.children().length, descriptors: engine.descriptors(), watches: engine.watches() };
  return { held, heap: await engine.ask('heap'), megabytes: engine.megabytes() };
}

export async function measureSoak(): Promise<void> {
  const engine = await startEngine();
  try {
    const before = await openAndClose(engine, WARM_UP);
    const after = await openAndClose(engine, SESSIONS);
    const again = await openAndClose(engine, SESSIONS);
    const list = ({ held }: typeof before) => Object.values(held).join(', ');
    const grew = Object.values(after.held).some((count, index) => count > Object.values(before.held)[index]!);
    row(
      '500 sessions opened and closed: processes, descriptors, watches',
      list(before),
      list(after),
      'none left',
      !grew,
    );
    const change = (kind: 'megabytes' | 'heap', from = before, to = after): [string, string] => {
      const percent = Math.round((to[kind] / from[kind] - 1) * 100);
      return [`${figure(from[kind])} MB`, `${figure(to[kind])} MB, ${percent < 0 ? '' : '+'}${percent}%`];
    };
    row('The same: resident memory', ...change('megabytes'), 'within 20%', after.megabytes <= before.megabytes * 1.2);
    row('The same: the JavaScript heap within that', ...change('heap'), 'within 5%', after.heap <= before.heap * 1.05);
    // By now V8 has compiled what a session runs, so any growth is a leak.
    row('The heap over 500 more', ...change('heap', after, again), 'within 5%', again.heap <= after.heap * 1.05);
  } finally {
    await engine.turnwise.dispose();
  }
}
