import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { firstUnlessFull } from '../../../e2e/support/depth';
import { git } from '../../../e2e/support/repository';
import { startWorld } from '../../../e2e/support/world';

test.each(firstUnlessFull(['SIGTERM', 'SIGKILL']))(
  'after %s, a session has its screen and its queue, and is resumed on request @posix',
  async (signal) => {
    const { api, turnwise, engine, open } = await startWorld();
    const [session, exited] = [await open(), await open()];
    await exited.keys('exit\r');
    await expect.poll(async () => (await exited.now()).state).toBe('exited');
    await api.turns.start(session);
    await session.keys('echo before-$((1 + 1))\rhalf');
    await api.queue.add({ ...session, text: 'echo after-$((1 + 2))' });
    await expect.poll(session.screen).toMatch(/^before-2$/m);
    const saved = path.join(turnwise.data.session(session.id), 'screen.json');
    const isSaved = () => existsSync(saved) && readFileSync(saved, 'utf8').includes('before-2');
    // A stop saves the screen by itself.
    await expect.poll(() => signal === 'SIGTERM' || isSaved()).toBe(true);
    engine.process.kill(signal);
    await once(engine.process, 'exit');

    await turnwise.serve();
    const { api: next } = await turnwise.connect();
    expect(await next.terminal.screen(session)).toMatch(/^before-2$/m);
    expect(await next.sessions.list()).toMatchObject([{ suspended: true, queue: [{}] }, { suspended: false }]);
    expect(await next.sessions.resumeSuspended({})).toEqual([]);
    await expect.poll(() => next.terminal.screen(session)).toMatch(/^before-2$[^]*^after-3$/m);
    expect(await next.sessions.list()).toMatchObject([
      { state: 'idle', queue: [], need: { text: 'turn 1 was cut off' } },
      { state: 'exited' },
    ]);
  },
);

test('an expired session points to its branch only while that is there', async () => {
  const { api, project, repository, open } = await startWorld();
  const session = await open();
  await session.turn({ a: 'a' });
  await api.sessions.close({ ...session, removeWorktree: true });
  await api.snapshots.sweep({ early: project.id });
  await expect(api.sessions.resume(session)).rejects.toThrow(`--base ${session.branch}`);
  git(repository, 'branch', '-D', session.branch);
  await expect(api.sessions.resume(session)).rejects.toThrow(/have expired\.$/);
});
