import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { drive } from '../../../e2e/support/drive';
import { onCheckOut, writeFiles } from '../../../e2e/support/repository';
import { startWorld } from '../../../e2e/support/world';
import { PromptQueue } from './prompt-queue';

const turn = (n, prompt, startedBy = 'user') => ({ n, prompt, startedBy });

/** A queue for an agent that works from each delivery until `end`. */
function queueOf(stored = []) {
  const agent = { present: true, idle: false, heard: [] };
  const recipient = {
    startsTurns: true,
    present: () => agent.present,
    idle: () => agent.idle,
    awaitedCommand: () => null,
    doubt: () => null,
    async deliver(text, mayDeliver) {
      if (!mayDeliver()) return false;
      agent.idle = false;
      return agent.heard.push(text) > 0;
    },
  };
  const queue = new PromptQueue(recipient, () => {}, stored);
  onTestFinished(() => void (agent.present = false));
  return {
    queue,
    agent,
    shown: () => queue.prompts.map(({ text, paused }) => (paused ? `${text} ${paused}` : text)),
    gets: (...texts) => expect.poll(() => agent.heard).toEqual(texts),
    end: (outcome, reply = 'Done.') => {
      queue.turnOpened(turn(1, agent.heard.at(-1) ?? ''));
      queue.turnEnded({ outcome, reply, tokens: null });
      agent.idle = true;
    },
  };
}

test('a failed turn pauses the queue, in order, until a turn succeeds', async () => {
  const { queue, shown, gets, end } = queueOf();
  const [a] = ['a', 'b'].map((text) => queue.addOwn(text));
  end('failed');
  queue.addOwn('c');
  end('interrupted');
  end('done', '');
  expect([queue.pending, shown()]).toEqual([false, ['a failed', 'b failed', 'c failed']]);
  expect(queueOf(queue.stored).queue.prompts).toEqual(queue.prompts);

  queue.release(a.id);
  await gets('a');
  end('failed');
  queue.add('comments');
  await gets('a', 'comments');
  end('done');
  await gets('a', 'comments', 'b');
  end('failed');
  queue.unpause();
  await gets('a', 'comments', 'b', 'c');
  end('failed');
  expect(queue.addOwn('a retry').paused).toBeNull();
});

test('a discarded prompt comes back in its place, and is paused if the others were meanwhile', () => {
  const { queue, shown, end } = queueOf();
  const [, b] = ['a', 'b', 'c'].map((text) => queue.addOwn(text));
  queue.discard(b.id);
  expect(() => queue.discard(b.id)).toThrow(/no longer queued/);
  expect(queue.stored.map(({ text }) => text)).toEqual(['a', 'c']);
  end('failed');
  queue.restore(b.id);
  expect([shown(), queue.outcomeOf(b.id)]).toEqual([['a failed', 'b failed', 'c failed'], null]);
  expect(() => queue.restore(b.id)).toThrow(/no such prompt/);
});

test('a prompt that was sent stays in view and in storage until its turn begins', async () => {
  const { queue, agent, shown, gets } = queueOf();
  agent.idle = true;
  const { id } = queue.addOwn('a');
  await gets('a');
  expect([shown(), queueOf(queue.stored).shown()]).toEqual([['a'], ['a unanswered']]);
  expect([queue.prompts[0].sent, queue.outcomeOf(id)]).toEqual([true, null]);
  queue.agentEnded();
  expect(shown()).toEqual(['a unanswered']);

  agent.idle = true;
  queue.release(id);
  await gets('a', 'a');
  agent.idle = true;
  await expect.poll(shown).toEqual(['a unanswered']);

  queue.release(id);
  await gets('a', 'a', 'a');
  queue.turnOpened(turn(7, 'a'));
  expect([queue.stored, queue.outcomeOf(id)]).toEqual([[], { kind: 'delivered', turn: 7 }]);
});

test("Turnwise's prompt is written again as it goes, and is delivered only by a turn of its own", async () => {
  const { queue, agent, shown, gets } = queueOf();
  const left = [];
  queue.add('Fix a.ts', (delivered) => left.push(delivered), { ownWords: 'Fix', renew: async () => 'Fix b.ts' });
  agent.idle = true;
  await gets('Fix b.ts');
  expect(queue.turnOpened(turn(1, 'A job ended', 'agent'))).toBeUndefined();
  queue.userSubmitted();
  expect(queue.turnOpened(turn(2, 'Something else'))).toBeUndefined();
  agent.idle = true;
  await expect.poll(shown).toEqual(['Fix b.ts unanswered']);
  expect(left).toEqual([]);

  expect(queue.turnOpened(turn(3, 'Fix  b.ts'))).toBe('Fix');
  expect([left, shown()]).toEqual([[true], []]);
  expect(queue.turnOpened(turn(4, 'Fix b.ts'))).toBe('Fix');
  expect(queue.turnOpened(turn(5, 'Fix b.ts, and hurry'))).toBe('Fix');
});

async function crash({ turnwise, engine }) {
  engine.process.kill('SIGKILL');
  await once(engine.process, 'exit');
  await turnwise.serve();
  return (await turnwise.connect()).api;
}

test('prompts outlast a close, and wait for the user after a resume while new ones pass them @slow', async () => {
  const world = await startWorld();
  const { id, cwd, keys } = await world.open();
  await keys('half');
  for (const n of [1, 2]) await world.api.queue.add({ sessionId: id, text: `echo old-$((${n}))` });
  await world.api.sessions.close({ sessionId: id });

  const api = await crash(world);
  const session = drive(api, id, cwd);
  await api.sessions.resume(session);
  await api.queue.add({ ...session, text: 'echo new-$((3))' });
  await expect.poll(session.screen).toMatch(/new-3$/m);
  await session.turn({});
  const waited = await world.turnwise.run(['wait'], cwd);
  expect(waited.stderr).toMatch(/2 paused prompts[^]*when the session closed.*queue --continue/);
  expect(await session.screen()).not.toContain('old-');

  const [first] = (await session.now()).queue;
  expect((await world.turnwise.run(['queue', '--discard', first.id], cwd)).stderr).toContain(`--restore ${first.id}`);
  await world.turnwise.json(['queue', '--restore', first.id, '--continue'], cwd);
  await expect.poll(session.screen).toMatch(/old-1$[^]*old-2$/m);
});

test("a crash during the set-up keeps a first prompt, those queued behind it, and a task's @slow", async () => {
  const world = await startWorld({ '.turnwise.json': '{ "setup": "until [ -e ~/go ]; do sleep 0.05; done" }' });
  const { turnwise, repository, project } = world;
  await turnwise.json(['trust'], repository);
  const settingUp = async () => (await world.api.sessions.list()).filter(({ setup }) => setup?.status === 'running');
  world.open({ prompt: 'echo first-$((1))' }).catch(() => {});
  await expect.poll(settingUp).toHaveLength(1);
  const [{ id: sessionId }] = await settingUp();
  await world.api.queue.add({ sessionId, text: 'echo second-$((2))' });
  await world.api.tasks.start({ projectId: project.id, agents: ['shell', 'shell'], prompt: 'echo task' });
  await expect.poll(settingUp).toHaveLength(3);

  const api = await crash(world);
  expect((await api.sessions.list()).map(({ queue }) => queue.map(({ text }) => text))).toEqual([
    ['echo first-$((1))', 'echo second-$((2))'],
    ['echo task'],
    ['echo task'],
  ]);
  writeFiles(turnwise.home, { go: '' });
  await api.setup.run({ sessionId });
  await expect.poll(() => api.terminal.screen({ sessionId })).toMatch(/first-1$[^]*second-2$/m);
});

test('a session that cannot start stays if prompts were queued for it', async () => {
  const { api, turnwise, repository, open } = await startWorld();
  const go = path.join(turnwise.home, 'go');
  const waits = `${go}.waits`;
  onCheckOut(
    repository,
    `[ -e '${go}' ] && exit; touch '${waits}'; until [ -e '${go}' ]; do sleep 0.05; done; echo no luck >&2; exit 1`,
  );
  const refused = open().catch(String);
  await expect.poll(() => api.sessions.list()).toHaveLength(1);
  const [{ id: sessionId, cwd }] = await api.sessions.list();
  await api.queue.add({ sessionId, text: 'echo kept-$((1))' });
  await expect.poll(() => existsSync(waits)).toBe(true);
  writeFileSync(go, '');
  expect(await refused).toContain('no luck');
  expect(await api.sessions.resume({ sessionId })).toMatchObject({ cwd });
  await expect.poll(() => api.terminal.screen({ sessionId })).toMatch(/kept-1$/m);
});
