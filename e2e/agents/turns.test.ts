import { writeFileSync } from 'node:fs';
import { describe, expect } from 'vitest';
import { AGENT_IDS, PROFILES } from '../support/agent-profiles';
import { answer, ENTER, sees, submit, until } from '../support/keyboard';
import { writeFiles } from '../support/repository';
import { EXACT, testIn } from './world';

const test = testIn();

describe.each(AGENT_IDS)('%s', (agent) => {
  test('each of 20 instant turns holds exactly its files, the first given at its start', async ({ world }) => {
    const script = (n) => `[[write a${n}.txt ${n}]] [[sh echo ${n} > b${n}.txt]]`;
    const session = await world.start(agent, '--prompt', script(1));
    for (let n = 2; n <= 10; n++) {
      writeFiles(session.cwd, { 'README.md': `Edited just before turn ${n}.\n` });
      await submit(session, script(n));
      await session.recorded(n);
    }
    for (let n = 11; n <= 20; n++) await session.queue(script(n));

    expect(await session.recorded(20)).toMatchObject(
      Array.from({ length: 20 }, (_, index) => ({
        prompt: script(index + 1),
        files: [`a${index + 1}.txt`, `b${index + 1}.txt`],
        reply: 'Done.',
        outcome: 'done',
        ...EXACT,
      })),
    );
  });

  test('an interrupt and an API error end a turn as such, and it keeps its files', async ({ world }) => {
    const session = await world.start(agent);
    await session.queue(`[[write a.txt a]] [[hold ${session.id}]]`);
    await sees(session, /Let me think/);
    await session.started(1);
    expect(await session.run('undo', '1')).toMatchObject({ code: 1 });
    await PROFILES[agent].keys.interrupt(session);
    await session.recorded(1);
    await session.send('[[write b.txt b]] [[fail 400]]');
    await session.send('[[write c.txt c]]');

    await session.queue(`[[stall ${session.id}-early]]`);
    await world.model.reached(`${session.id}-early`);
    await session.started(4);
    await PROFILES[agent].keys.interrupt(session);

    expect(await session.recorded(4)).toMatchObject([
      { outcome: 'interrupted', files: ['a.txt'], ...EXACT },
      { outcome: 'failed', files: ['b.txt'], error: expect.stringContaining('Scripted failure'), ...EXACT },
      { outcome: 'done', files: ['c.txt'], error: null, ...EXACT },
      { outcome: 'interrupted', files: [], reply: '', ...EXACT },
    ]);
  });

  test('nothing that an interrupted command writes falls outside its turn', async ({ world }) => {
    const session = await world.start(agent);
    const gate = session.gateFile('late');
    await session.queue(`[[sh echo a > early.txt; until [ -e ${gate} ]; do sleep 0.1; done; echo b > late.txt]]`);
    await until('the command to start', () => session.has('early.txt'));
    const runsOn = PROFILES[agent].screens.commandRunsOn;
    if (runsOn) await sees(session, runsOn.before);
    await PROFILES[agent].keys.interrupt(session);
    if (runsOn) await sees(session, runsOn.after);
    else await session.recorded(1);
    writeFileSync(gate, '');
    await session.recorded(1);
    await session.send('[[write c.txt c]]');

    expect(await session.list()).toMatchObject([
      { outcome: 'interrupted', files: runsOn ? ['early.txt', 'late.txt'] : ['early.txt'], ...EXACT },
      { files: ['c.txt'], ...EXACT },
    ]);
    expect(session.has('late.txt')).toBe(!!runsOn);
  });

  test('a killed agent ends its turn, and resumes its conversation without replaying it', async ({ world }) => {
    const session = await world.start(agent, '--prompt', '[[write a.txt a]] [[say Remember the lighthouse.]]');
    await session.queue(`[[write b.txt b]] [[hold ${session.id}]]`);
    await world.model.reached(session.id);
    await session.started(2);
    session.kill();
    await until('the exit', async () => (await session.status())?.state === 'exited');

    writeFiles(session.cwd, { 'README.md': 'Edited while it was gone.\n' });
    await session.json('resume');
    await sees(session, /Remember the lighthouse/);
    // Copilot CLI asks, if the system has not yet collected the killed process.
    if ((await session.wait()).state === 'blocked') await answer(session, /Resume anyway/, ENTER);
    await session.send('[[write c.txt c]]');

    expect(await session.list()).toMatchObject([
      { outcome: 'done', files: ['a.txt'] },
      { outcome: 'interrupted', files: ['b.txt'], error: expect.stringContaining('exited') },
      { outcome: 'done', files: ['c.txt'], prompt: '[[write c.txt c]]', ...EXACT },
    ]);
  });

  test('a turn that a close cuts off in a command is interrupted', async ({ world }) => {
    const session = await world.start(agent);
    await session.queue('[[sh echo 1 > one.txt; sleep 600; echo 2 > two.txt]]');
    await until('the command to start', () => session.has('one.txt'));
    await session.json('close');
    expect(await session.list()).toMatchObject([
      { outcome: 'interrupted', error: 'The session was closed.', files: ['one.txt'] },
    ]);
  });

  test('sent text arrives as text, whatever it looks like', async ({ world }) => {
    const session = await world.start(agent, '--prompt', '!echo ran > first.txt');
    const texts = [
      '!echo ran > ran.txt',
      '/model',
      'exit',
      '--help',
      'One\n\n  two\n!three\n/four\nfive',
      'Look at @README',
      'A path ends in \\',
      'Grüße, 世界 👩‍💻 ❤️',
      'Long '.repeat(600).trim(),
    ];
    for (const text of texts) {
      await session.send(text);
      expect(world.model.heard.join('\n')).toContain(text);
    }

    expect(world.model.heard.join('\n')).not.toContain('<pasted_content id');
    expect(await session.list()).toMatchObject(
      ['!echo ran > first.txt', ...texts].map((prompt) => ({ prompt, reply: 'Done.', files: [], ...EXACT })),
    );
  });
});

test("Codex's interrupted turn waits for neither an older command nor a new prompt", async ({ world }) => {
  const session = await world.start('codex');
  await session.send('[[background sleep 600]]');
  await session.queue(`[[write a.txt a]] [[hold ${session.id}]]`);
  await sees(session, /Let me think/);
  await PROFILES.codex.keys.interrupt(session);
  await session.recorded(2);

  await session.queue('[[sh echo b > b.txt; sleep 600]]');
  await sees(session, /Running echo b/);
  await PROFILES.codex.keys.interrupt(session);
  await sees(session, /2 background terminals running/);
  await submit(session, '[[write c.txt c]]');
  expect(await session.recorded(4)).toMatchObject([
    { outcome: 'done', ...EXACT },
    { outcome: 'interrupted', files: ['a.txt'], ...EXACT },
    { outcome: 'interrupted', approximate: true },
    { outcome: 'done', prompt: '[[write c.txt c]]', approximate: true },
  ]);
});
