import { describe, expect } from 'vitest';
import { AGENT_IDS } from '../support/agent-profiles';
import { readFiles } from '../support/repository';
import { USAGE } from '../support/scripted-model/protocol';
import { EXACT, testIn } from './world';

const test = testIn({}, { '.turnwise.json': JSON.stringify({ checks: [{ name: 'test', run: 'sh test.sh' }] }) });

describe.each(AGENT_IDS)('%s', (agent) => {
  const other = AGENT_IDS[(AGENT_IDS.indexOf(agent) + 1) % AGENT_IDS.length];

  test('a fork at turn 2 of 4 has two turns and its own folder, and a hand-over reaches another agent', async ({
    world,
  }) => {
    const { model } = world;
    const words = ['apple', 'birch', 'cedar', 'dune'].map((word) => `${word}-${agent}`);
    for (const word of words) model.on(`Plant ${word}`, `[[sh echo 1 > ${word}]] [[say Planted ${word}.]]`);
    const parent = await world.start(agent);
    for (const word of words.slice(0, 3)) await parent.send(`Plant ${word}`);
    await parent.queue(`Mind ${words[3]} [[hold ${parent.id}]]`);
    await model.reached(parent.id);
    const before = readFiles(parent.cwd);
    const heardBy = (id) =>
      words.filter(
        (word) => model.lastRequest[id].includes(`Planted ${word}`) || model.lastRequest[id].includes(`Mind ${word}`),
      );

    const fork = await world.fork(parent, '2');
    expect(await fork.status()).toMatchObject({ warnings: [], fork: { turns: 2, conversation: 'copied' } });
    expect(await fork.send('[[sh echo 1 > by-command]] [[write by-tool 1]]')).toMatchObject({
      n: 3,
      files: ['by-command', 'by-tool'],
      ...EXACT,
    });
    expect(heardBy(agent)).toEqual(words.slice(0, 2));
    expect([words.filter(fork.has), readFiles(parent.cwd)]).toEqual([words.slice(0, 2), before]);

    model.on(`Take over from ${agent}`, '[[sh echo 1 > taken]]');
    const heir = await world.fork(parent, '3', '--before', '--agent', other, '--prompt', `Take over from ${agent}`);
    expect((await heir.recorded(3))[2]).toMatchObject({ ownWords: `Take over from ${agent}`, files: ['taken'] });
    expect([heardBy(other), (await heir.status()).fork.conversation]).toEqual([words.slice(0, 2), 'brief']);
    expect(await heir.json('blame', `${heir.cwd}/${words[0]}:1`)).toMatchObject({ agent, turn: 1 });
    model.release(parent.id);
    expect((await parent.recorded(4))[3].outcome).toBe('done');
  });

  test("a turn lists its steps and its subagent's, with a failing command as failed", async ({ world }) => {
    const session = await world.start(agent);
    await session.send('[[write test.sh echo broken; exit 3]] [[sh sh test.sh]] [[sh echo fine]]');
    expect(await session.json('show', '1')).toMatchObject({
      steps: [
        { kind: 'edit', text: 'test.sh', outcome: 'ok' },
        { kind: 'command', text: 'sh test.sh', outcome: 'failed', exitCode: 3, output: 'broken' },
        { kind: 'command', text: 'echo fine', outcome: 'ok', exitCode: 0, output: 'fine' },
      ],
      doubts: [{ check: 'test', why: 'failed' }],
    });
    expect((await session.run('show', '1')).stdout).toMatch(/\$ sh test\.sh {2}\(exit 3\)\n +broken/);

    const own = (await session.send('[[say Alone.]]')).tokens;
    expect(own.output).toBe(USAGE.output);
    const heard = world.model.requests;
    await session.send('[[subagent <<sh exit 4>> <<say Helped.>>]]');
    const { steps, tokens } = await session.json('show', '3');
    expect(steps).toMatchObject([
      { kind: 'subagent', bySubagent: false },
      { text: 'exit 4', exitCode: 4, bySubagent: true },
    ]);
    expect(tokens.output).toBe((world.model.requests - heard) * USAGE.output);
  });

  test('an edit to part of a file is a step, and puts an earlier run of a check in doubt', async ({ world }) => {
    const session = await world.start(agent);
    await session.send('[[write test.sh true]] [[sh sh test.sh]] [[read test.sh]] [[replace test.sh true false]]');
    const { steps, doubts } = await session.json('show', '1');
    expect(readFiles(session.cwd)['test.sh']).toBe('false\n');
    expect(steps.at(-1)).toMatchObject({ kind: 'edit', text: 'test.sh', outcome: 'ok' });
    expect(doubts).toMatchObject([{ check: 'test', why: 'edited-since' }]);
  });

  test('a conversation from a plain terminal is listed, and goes on in a worktree', async ({ shared }) => {
    const { turnwise, model, repository } = shared;
    const { api } = await turnwise.connect();
    const { id: projectId } = await api.projects.add({ folder: repository });
    // A session in the checkout that is then deleted leaves what a plain terminal would.
    const plain = await shared.start(agent, '--no-worktree');
    await plain.send(`Remember the heron of ${agent}.`);
    expect(await api.forks.earlier({ projectId, agent })).toEqual([]);
    await shared.closeSessions();
    await plain.json('delete');
    const [{ id, folder }, ...others] = await api.forks.earlier({ projectId, agent });
    expect([folder, others]).toEqual([repository, []]);

    const session = await shared.start(agent, '--conversation', id, '--prompt', '[[sh echo 1 > here]]');
    expect(await session.recorded(1)).toMatchObject([{ files: ['here'] }]);
    expect(model.lastRequest[agent]).toContain(`the heron of ${agent}`);
    await shared.closeSessions();
  });
});

test('a conversation that cannot be copied gives way to a brief, and the session says so', async ({ world }) => {
  const parent = await world.start('opencode', '--prompt', 'Remember the stork.');
  await parent.recorded(1);
  // OpenCode cannot move a copy whose folder is gone.
  await parent.json('close', '--remove-worktree');
  const fork = await world.fork(parent, '1');
  expect(await fork.status()).toMatchObject({
    fork: { conversation: 'brief' },
    warnings: [expect.stringContaining('got a brief')],
  });
  expect((await fork.recorded(2))[1].prompt).toContain('> Remember the stork.');
});
