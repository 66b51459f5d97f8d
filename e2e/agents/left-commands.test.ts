import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { AGENT_IDS, PROFILES } from '../support/agent-profiles';
import { sees, submit, until, waitFor } from '../support/keyboard';
import { EXACT, testIn } from './world';

const test = testIn();

const lateWriter = (session) => `echo a > a.txt; ${waitFor(session.gateFile('late'))}; echo l > late.txt`;
const letWrite = (session) => writeFileSync(session.gateFile('late'), '');

async function interrupted(world, andThen = '') {
  const session = await world.start('codex');
  await session.queue(`[[sh ${lateWriter(session)}${andThen}]]`);
  await sees(session, /Running echo a/);
  await PROFILES.codex.keys.interrupt(session);
  await sees(session, /interrupted[^]*\n\s*1 background terminal running/i);
  return session;
}

async function clear(session) {
  await submit(session, '/clear');
  await until('a fresh screen', async () => !(await session.screen()).includes('background terminal'));
}

/** Sends a prompt, and lets the old command write in the middle of its turn. */
async function writeDuringTurn(world, session) {
  await submit(session, `[[stall ${session.id}]] [[write c.txt c]]`);
  await world.model.reached(session.id);
  letWrite(session);
  await until('the late write', () => session.has('late.txt'));
  world.model.release(session.id);
}

test('an interrupted turn ends with its command, whatever the screen shows', async ({ world }) => {
  const session = await interrupted(world);
  await clear(session);
  await submit(session, '/model');
  await sees(session, /Select Model/i);
  letWrite(session);
  await until('the turn to end', async () => (await session.turns())[0].outcome !== 'running');
  writeFileSync(path.join(session.cwd, 'hand.txt'), 'x');

  expect(await session.turns()).toMatchObject([{ outcome: 'interrupted', files: ['a.txt', 'late.txt'], ...EXACT }]);
  expect((await session.json('show', '1')).steps).toMatchObject([{ kind: 'command', exitCode: 0 }]);
});

test('a held prompt and a refused undo say how to end the command, and the prompt can go anyway', async ({ world }) => {
  const session = await interrupted(world);
  await session.queue('[[write b.txt b]]');
  const held = async () => (await session.json('queue')).find(({ heldBecause }) => heldBecause);
  await until('the prompt to be held', held);
  const { id, heldBecause } = await held();
  expect(heldBecause).toContain('/stop in Codex');
  expect(await session.run('undo', '1')).toMatchObject({ code: 1, stderr: expect.stringContaining(heldBecause) });

  await session.json('queue', '--release', id);
  expect(await session.recorded(2)).toMatchObject([
    { outcome: 'interrupted', files: ['a.txt'], approximate: true },
    { files: ['b.txt'] },
  ]);
});

test('each turn in which an older command writes is approximate, and none once it is quiet', async ({ world }) => {
  const session = await interrupted(world, '; exec sleep 600');
  await clear(session);
  await submit(session, '[[write b.txt b]]');
  await session.recorded(2);
  await writeDuringTurn(world, session);
  await session.recorded(3);
  await session.send('[[write d.txt d]]');

  expect(await session.recorded(4)).toMatchObject([
    { files: ['a.txt'], approximate: true },
    { files: ['b.txt'], approximate: true },
    { files: ['c.txt', 'late.txt'], approximate: true },
    { files: ['d.txt'], ...EXACT },
  ]);
});

test('an interrupted turn does not wait for a daemon that it started, and is approximate', async ({ world }) => {
  const session = await world.start('codex');
  await session.queue(`[[sh setsid -f sleep 600 >/dev/null 2>&1; echo a > a.txt]] [[hold ${session.id}]]`);
  await world.model.reached(session.id);
  await PROFILES.codex.keys.interrupt(session);

  expect(await session.recorded(1)).toMatchObject([{ outcome: 'interrupted', files: ['a.txt'], approximate: true }]);
  world.model.release(session.id);
});

test("a turn in which a finished turn's detached command writes is approximate", async ({ world }) => {
  const session = await world.start('codex');
  await session.send(`[[sh setsid -f sh -c "${lateWriter(session)}" >/dev/null 2>&1; sleep 0.1]]`);
  await writeDuringTurn(world, session);

  expect((await session.recorded(2))[1]).toMatchObject({ files: ['c.txt', 'late.txt'], approximate: true });
});

test.for(AGENT_IDS)(
  '%s: a turn that fails while its command runs is approximate, and so is one in which that command writes',
  async (agent, { world }) => {
    const session = await world.start(agent);
    await session.queue(`[[background ${lateWriter(session)}; exec sleep 600]] [[fail 400]]`);
    await session.recorded(1);
    await writeDuringTurn(world, session);
    await session.recorded(2);
    await session.send('[[write d.txt d]]');

    expect(await session.recorded(3)).toMatchObject([
      { outcome: 'failed', approximate: true },
      { files: ['c.txt', 'late.txt'], approximate: true },
      { files: ['d.txt'], ...EXACT },
    ]);
  },
);

test.for(AGENT_IDS)(
  "%s: a turn in which a finished turn's command only deletes is approximate, and none once that sleeps",
  async (agent, { world }) => {
    const session = await world.start(agent);
    const remover = `${waitFor(session.gateFile('late'))}; rm a.txt; exec sleep 600`;
    await session.send(`[[write a.txt a]] [[background ${remover}]]`);
    await session.send('[[write b.txt b]]');
    await submit(session, `[[stall ${session.id}]] [[write c.txt c]]`);
    await world.model.reached(session.id);
    letWrite(session);
    await until('the deletion', () => !session.has('a.txt'));
    world.model.release(session.id);
    await session.recorded(3);
    await session.send('[[sh rm b.txt]]');

    expect((await session.recorded(4)).slice(1)).toMatchObject([
      { files: ['b.txt'], ...EXACT },
      { files: ['a.txt', 'c.txt'], approximate: true },
      { files: ['b.txt'], ...EXACT },
    ]);
  },
);
