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

/** Takes a reading after each of the `counts` of sessions. */
async function soak<const Counts extends number[]>(counts: Counts, nodeFlags?: string[]) {
  const engine = await startEngine(undefined, nodeFlags);
  try {
    const readings = [];
    for (const count of counts) readings.push(await openAndClose(engine, count));
    return readings as { [Index in keyof Counts]: Reading };
  } finally {
    await engine.turnwise.dispose();
  }
}

function change(from: number, to: number): [string, string] {
  const percent = Math.round((to / from - 1) * 100);
  return [`${figure(from)} MB`, `${figure(to)} MB, ${percent < 0 ? '' : '+'}${percent}%`];
}

export async function measureSoak(): Promise<void> {
  const [before, after, later] = await soak([WARM_UP, SESSIONS, SESSIONS]);
  const list = ({ held }: Reading) => Object.values(held).join(', ');
  const grew = Object.values(after.held).some((count, index) => count > Object.values(before.held)[index]!);
  row('500 sessions opened and closed: processes, descriptors, watches', list(before), list(after), 'none left', !grew);
  const fits = after.megabytes <= before.megabytes * 1.2;
  row('The same: resident memory', ...change(before.megabytes, after.megabytes), 'within 20%', fits);
  row('The same: the JavaScript heap, compiled code included', ...change(before.heap, after.heap));
  row('The same heap over 500 more', ...change(after.heap, later.heap), 'within 5%', later.heap <= after.heap * 1.05);
}

/** V8 keeps the machine code of hot functions in the heap. Without its compilers, all that grows is the engine's data. */
export async function measureLeaks(): Promise<void> {
  const [{ heap: before }, { heap: after }] = await soak([WARM_UP, SESSIONS], ['--no-opt', '--no-sparkplug']);
  row("The heap with V8's compilers off", ...change(before, after), 'within 5%', after <= before * 1.05);
}
