import { randomBytes } from 'node:crypto';
import { drive } from '../../e2e/support/drive';
import { writeFiles } from '../../e2e/support/repository';
import type { Turnwise } from '../../e2e/support/turnwise';
import { openDatabase } from '../../electron/db/database';
import { followWorkspace } from '../../shared/workspace';
import { figure, median } from '../figures';
import { startEngine, type Engine } from './engine';
import { row } from './report';

const CLOSED = 2000;
const TURNS_EACH = 5;
const ROUNDS = 7;

/** Makes one closed session for real, and copies its rows. */
async function addClosed(turnwise: Turnwise, folder: string) {
  await turnwise.serve();
  const { api } = await turnwise.connect();
  const { id: projectId } = await api.projects.add({ folder });
  const { id: sessionId, cwd } = await api.sessions.create({ projectId, agent: 'shell' });
  for (let n = 0; n < TURNS_EACH; n++) await drive(api, sessionId, cwd).turn({ 'note.txt': String(n) });
  await api.sessions.close({ sessionId, removeWorktree: true });
  await turnwise.run(['stop']);

  const database = openDatabase(turnwise.data.database);
  const [original] = database.sessions.select({ id: sessionId });
  const turns = database.turns.select({ sessionId });
  for (let n = 1; n < CLOSED; n++) {
    const id = randomBytes(4).toString('hex');
    database.sessions.insert({ ...original!, id, cwd: `${original!.cwd}-${id}` });
    for (const each of turns) database.turns.insert({ ...each, sessionId: id });
  }
  database.close();
}

/** An open session, and a client that follows the workspace as the app does. */
async function prepare(engine: Engine) {
  const session = await engine.open('shell');
  const began = performance.now();
  const workspaces = followWorkspace(await engine.api.engine.watch());
  await workspaces.next();
  const connectMs = performance.now() - began;
  void (async () => {
    for await (const _ of workspaces);
  })().catch(() => {});

  const { cwd } = await session.now();
  let edits = 0;
  const edit = () => ({ 'note.txt': String(++edits) });
  async function cpuOf(count: number, turn: () => Promise<unknown>) {
    const before = engine.cpuMs();
    for (let n = 0; n < count; n++) await turn();
    return (engine.cpuMs() - before) / count;
  }
  return {
    connectMs,
    app: () => cpuOf(20, () => session.turn(edit())),
    command: () =>
      cpuOf(5, async () => {
        await engine.turnwise.run(['turn', 'start'], cwd);
        writeFiles(cwd, edit());
        await engine.turnwise.run(['turn', 'end'], cwd);
      }),
  };
}

export async function measureHistory(): Promise<void> {
  const engines = [await startEngine(), await startEngine(addClosed)] as const;
  try {
    const [empty, full] = [await prepare(engines[0]), await prepare(engines[1])];
    for (const way of ['app', 'command'] as const) {
      const [none, many] = [[] as number[], [] as number[]];
      for (let round = 0; round < ROUNDS; round++) {
        none.push(await empty[way]());
        many.push(await full[way]());
      }
      const ratio = median(many) / median(none);
      const result = `${figure(median(many))} ms, ${ratio.toFixed(2)}×`;
      const measure = `The engine's processor time for a turn from the ${way}, with 2,000 closed sessions`;
      row(measure, `${figure(median(none))} ms`, result, 'at most 1.2×', ratio <= 1.2);
    }
    row('The first workspace, with those sessions', `${figure(empty.connectMs)} ms`, `${figure(full.connectMs)} ms`);
  } finally {
    await Promise.all(engines.map(({ turnwise }) => turnwise.dispose()));
  }
}
