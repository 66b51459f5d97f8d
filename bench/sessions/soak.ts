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

type Reading = Awaited<ReturnType<typeof openAndClose>>;

async function soak(): Promise<[before: Reading, after: Reading]> {
  const engine = await startEngine();
  try {
    return [await openAndClose(engine, WARM_UP), await openAndClose(engine, SESSIONS)];
  } finally {
    await engine.turnwise.dispose();
  }
}

function change(from: number, to: number): [string, string] {
  const percent = Math.round((to / from - 1) * 100);
  return [`${figure(from)} MB`, `${figure(to)} MB, ${percent < 0 ? '' : '+'}${percent}%`];
}

export async function measureSoak(): Promise<void> {
  const [before, after] = await soak();
  const list = ({ held }: Reading) => Object.values(held).join(', ');
  const grew = Object.values(after.held).some((count, index) => count > Object.values(before.held)[index]!);
  row('500 sessions opened and closed: processes, descriptors, watches', list(before), list(after), 'none left', !grew);
  const fits = after.megabytes <= before.megabytes * 1.2;
  row('The same: resident memory', ...change(before.megabytes, after.megabytes), 'within 20%', fits);
  const isFlat = after.heap <= before.heap * 1.05;
  row('The same: the JavaScript heap, compiled code included', ...change(before.heap, after.heap), 'within 5%', isFlat);
}
