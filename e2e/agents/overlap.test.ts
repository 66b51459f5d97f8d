import { writeFileSync } from 'node:fs';
import { describe, expect } from 'vitest';
import { AGENT_IDS, agentsWith, PROFILES } from '../support/agent-profiles';
import { sees, submit, until, waitFor } from '../support/keyboard';
import { EXACT, testIn } from './world';

const test = testIn();

describe.each(AGENT_IDS)('%s', (agent) => {
  test('a prompt typed while it works joins the turn, and a sent one waits for the next', async ({ world }) => {
    const session = await world.start(agent);
    const first = `[[hold ${session.id}]] [[write a.txt a]]`;
    await session.queue(first);
    await world.model.reached(session.id);
    await session.started(1);
    await submit(session, '[[write b.txt b]]');
    await session.queue('[[write c.txt c]]');
    world.model.release(session.id);

    const turns = await session.recorded(2);
    expect(turns).toMatchObject([
      { prompt: `${first}\n\n[[write b.txt b]]`, files: expect.arrayContaining(['b.txt']), outcome: 'done', ...EXACT },
      { prompt: '[[write c.txt c]]', files: ['c.txt'], outcome: 'done', ...EXACT },
    ]);
  });

  test("a subagent's writes belong to the turn, however late", async ({ world }) => {
    const session = await world.start(agent);
    const gate = `${session.id}-subagent`;
    await session.queue(`[[subagent <<stall ${gate}>> <<write sub.txt s>> <<say Helped.>>]] [[say Handed over.]]`);
    await world.model.reached(gate);
    await session.started(1);
    // Longer than the adapters wait for any record, so a turn that could end early has done so.
    expect(await session.run('wait', '--timeout', '4')).toMatchObject({ code: 1 });
    world.model.release(gate);

    const turns = await session.recorded(1);
    expect(turns).toMatchObject([{ files: ['sub.txt'], outcome: 'done', ...EXACT }]);
    expect(turns[0].reply).toMatch(/^(Handed over|Done)\.$/);
  });

  test("a background command's late write belongs to no turn", async ({ world }) => {
    const session = await world.start(agent);
    const [write, exit] = [session.gateFile('write'), session.gateFile('exit')];
    await session.send(`[[background ${waitFor(write)}; echo late > late.txt; ${waitFor(exit)}]] [[write a.txt a]]`);
    writeFileSync(write, '');
    await until('the late write', () => session.has('late.txt'));
    await session.send('[[write b.txt b]]');
    const expected = [
      { files: ['a.txt'], outcome: 'done', ...EXACT },
      { files: ['b.txt'], outcome: 'done', ...EXACT },
    ];

    if (PROFILES[agent].wakesAfterBackground) {
      world.model.onNextUnscripted('[[write woken.txt w]]');
      expected.push({ files: ['woken.txt'], outcome: 'done', startedBy: 'agent', approximate: true, estimated: false });
    }
    writeFileSync(exit, '');
    expect(await session.recorded(expected.length)).toMatchObject(expected);
  });

  test("two instances in one folder never take each other's turns", async ({ world }) => {
    const one = await world.start(agent);
    const two = await world.start(agent, '--no-worktree', '--repo', one.cwd);
    expect(two.cwd).toBe(one.cwd);
    await one.send('[[write 1.txt 1]] [[say One.]]');
    await two.send('[[write 2.txt 2]] [[say Two.]]');
    await PROFILES[agent].keys.startAfresh(two);
    await until('a fresh screen', async () => !(await two.screen()).includes('2.txt'));
    await one.send('[[write 3.txt 3]] [[say Three.]]');
    await two.send('[[write 4.txt 4]] [[say Four.]]');

    expect(await one.list()).toMatchObject([
      { reply: 'One.', files: ['1.txt'], ...EXACT },
      { reply: 'Three.', files: ['3.txt'], ...EXACT },
    ]);
    expect(await two.list()).toMatchObject([
      { reply: 'Two.', files: ['2.txt'], ...EXACT },
      { reply: 'Four.', files: ['4.txt'], ...EXACT },
    ]);
  });
});

test.for(agentsWith(({ keys }) => keys.queue))(
  "%s: a prompt in the agent's own queue is a turn of its own",
  async (agent, { world }) => {
    const session = await world.start(agent);
    const second = `[[stall ${session.id}-2]] [[write b.txt b]]`;
    await session.queue(`[[write a.txt a]] [[stall ${session.id}]] [[say First.]]`);
    await world.model.reached(session.id);
    await session.started(1);
    await submit(session, second, PROFILES[agent].keys.queue);
    world.model.release(session.id);
    await until('the next pre', async () => (await session.turns())[1]?.pre);
    world.model.release(`${session.id}-2`);

    expect(await session.recorded(2)).toMatchObject([
      { files: ['a.txt'], reply: 'First.', outcome: 'done', estimated: false },
      { files: ['b.txt'], prompt: second, outcome: 'done', approximate: true, estimated: false },
    ]);
  },
);

test('codex: each turn that a goal starts is recorded', async ({ world }) => {
  const session = await world.start('codex');
  world.model.on('Polish the shop', `[[write a.txt a]] [[stall ${session.id}]]`);
  await submit(session, '/goal Polish the shop');
  await world.model.reached(session.id);
  world.model.onNextUnscripted(`[[stall ${session.id}-2]] [[write b.txt b]] [[hold ${session.id}-3]]`);
  world.model.release(session.id);
  await until('the next pre', async () => (await session.turns())[1]?.pre);
  world.model.release(`${session.id}-2`);
  await sees(session, /Let me think/);
  await PROFILES.codex.keys.interrupt(session);

  expect(await session.recorded(2)).toMatchObject([
    { prompt: '/goal Polish the shop', startedBy: 'user', files: ['a.txt'], outcome: 'done' },
    { startedBy: 'agent', files: ['b.txt'], outcome: 'interrupted', approximate: true },
  ]);
});

test.for(agentsWith((profile) => profile.leavesTurnRunning))(
  '%s: a turn lasts while /new leaves it running',
  async (agent, { world }) => {
    const session = await world.start(agent);
    await session.queue(`[[stall ${session.id}]] [[write a.txt a]]`);
    await world.model.reached(session.id);
    await session.started(1);
    await PROFILES[agent].keys.startAfresh(session);
    await until('a fresh screen', async () => !(await session.screen()).includes('a.txt'));
    await until('work to show', async () => (await session.status()).state === 'working');
    world.model.release(session.id);

    expect(await session.recorded(1)).toMatchObject([{ files: ['a.txt'], outcome: 'done', ...EXACT }]);
  },
);
