import { setTimeout as delay } from 'node:timers/promises';
import { setUpAgentHome } from '../../e2e/support/agent-homes';
import { AGENT_IDS } from '../../e2e/support/agent-profiles';
import { ScriptedModel } from '../../e2e/support/scripted-model/model';
import { figure, median } from '../figures';
import { startEngine } from './engine';
import { row } from './report';

const SESSIONS = 20;
/** Longer than an idle git process lives. */
const SETTLE_MS = 20_000;
const WATCH_MS = 30_000;
/** V8 shrinks its heap once, at some time after work has ended, which triples the round that it falls in. */
const ROUNDS = 5;

export async function measureIdle(): Promise<void> {
  const model = await ScriptedModel.start();
  const engine = await startEngine(({ env, home }, repository) =>
    Object.assign(env, setUpAgentHome(home, model.url, [repository])),
  );
  const { api } = engine;
  try {
    // As the window would.
    const watching = await api.engine.watch();
    void (async () => {
      for await (const _ of watching);
    })().catch(() => {});
    const empty = engine.megabytes();
    for (let n = 0; n < SESSIONS; n++) {
      const { sessionId } = await engine.open(AGENT_IDS[n % AGENT_IDS.length]!);
      const { id } = await api.queue.add({ sessionId, text: `[[write note-${n}.txt done]]` });
      await api.queue.turn({ sessionId, id });
    }
    await delay(SETTLE_MS);
    const each = (engine.megabytes() - empty) / SESSIONS;
    const rounds: number[] = [];
    while (rounds.length < ROUNDS) {
      const before = engine.cpuMs();
      await delay(WATCH_MS);
      rounds.push(((engine.cpuMs() - before) / WATCH_MS) * 100);
    }
    const percent = median(rounds);
    const idle = (await api.sessions.list()).filter(({ state }) => state === 'idle').length;
    if (idle !== SESSIONS) throw new Error(`${idle} sessions were idle, not ${SESSIONS}.`);
    row('20 idle sessions, processor', '', `${percent.toFixed(2)}% of a core`, 'under 1%', percent < 1);
    row('The same, in the worst round', '', `${Math.max(...rounds).toFixed(2)}% of a core`);
    row(
      '20 idle sessions, memory',
      `${figure(empty)} MB with none`,
      `${figure(each)} MB each`,
      'under 15 MB',
      each < 15,
    );
  } finally {
    await engine.turnwise.dispose();
    model.close();
  }
}
