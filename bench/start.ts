// How long a session takes to start in 100,000 files, against `git worktree add`.
import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { Turnwise } from '../e2e/support/turnwise';
import { speedRow } from './comparison';
import { figure, median } from './figures';
import { CACHE, git, GIT_ENV, repository } from './repositories';
import { timed } from './subject';

const ROUNDS = 5;
const POLL_MS = 20;
const TYPED = 'typed-early';

const run = promisify(execFile);
const root = repository(100_000);
const folder = mkdtempSync(join(CACHE, 'start-'));

/** Each measure starts with no earlier one's files still on their way to the disk. */
async function afterSync(job: () => Promise<unknown>) {
  await run('sync');
  return timed(job);
}

const addWorktree = (name: string) =>
  afterSync(() =>
    run('git', ['worktree', 'add', '--quiet', '--detach', join(folder, name)], { cwd: root, env: GIT_ENV }),
  );

async function startSessions(turnwise: Turnwise) {
  await turnwise.serve();
  const { api } = await turnwise.connect();
  const { id: projectId } = await api.projects.add({ folder: root });
  const create = async (name: string) => {
    if (!(await api.sessions.create({ projectId, agent: 'shell', name })).first) throw new Error('No first snapshot.');
  };
  const type = async (name: string) => {
    const started = async () => (await api.sessions.find({ key: name })).find(({ launches }) => launches > 0);
    let session;
    while (!(session = await started())) await delay(POLL_MS);
    await api.terminal.keys({ sessionId: session.id, text: TYPED });
    while (!(await api.terminal.screen({ sessionId: session.id })).includes(TYPED)) await delay(POLL_MS);
  };

  let typing = 0;
  const first = await afterSync(() =>
    Promise.all([create('first'), timed(() => type('first')).then((ms) => (typing = ms))]),
  );
  // The store packs itself after its first snapshot, and a user's second session does not come within those seconds.
  while (!existsSync(join(turnwise.data.store(projectId), 'collected'))) await delay(200);
  return { typing, first, second: await afterSync(() => create('second')) };
}

const engines: Turnwise[] = [];
const rounds: Record<'recipe' | 'typing' | 'first' | 'second', number>[] = [];
try {
  for (let round = 0; round < ROUNDS; round++) {
    const turnwise = new Turnwise();
    engines.push(turnwise);
    rounds.push({ recipe: await addWorktree(String(round)), ...(await startSessions(turnwise)) });
    await turnwise.run(['stop']);
    console.error(
      `Round ${round + 1}:`,
      ...Object.entries(rounds[round]!).map(([name, ms]) => `${name} ${figure(ms)} ms`),
    );
  }
} finally {
  // Only now, since ext4 is slow to reuse the inodes of files that were deleted a moment ago.
  for (const turnwise of engines) await turnwise.dispose();
  rmSync(folder, { recursive: true });
  git(root, 'worktree', 'prune');
}

const [recipe, typing, first, second] = (['recipe', 'typing', 'first', 'second'] as const).map((name) =>
  median(rounds.map((times) => times[name])),
) as [number, number, number, number];
console.log('| Measure | `git worktree add` | Turnwise | Result | Target |\n|---|---|---|---|---|');
speedRow('A project’s second session, until its first snapshot exists', { recipe, turnwise: second }, 0.75);
speedRow('A project’s first session, until its terminal takes typing', { recipe, turnwise: typing }, 0.75);
console.log(`\nThe first session has its snapshot, and lets Enter go, after ${figure(first)} ms.`);
