import { mkdirSync, readdirSync } from 'node:fs';
import { describe, expect } from 'vitest';
import { ONE_SHOT_OPENING } from '../../electron/sessions/one-shot';
import { AGENT_IDS, PROFILES } from '../support/agent-profiles';
import { readFiles, writeFiles } from '../support/repository';
import { USAGE } from '../support/scripted-model/protocol';
import { permitEverything } from './permissive';
import { EXACT, testIn } from './world';

const test = testIn();

const ANSWER = { summary: 'One gap.', findings: [{ path: 'price.txt', line: 1, text: 'This is not in cents.' }] };

describe.each(AGENT_IDS)('%s', (agent) => {
  const { home, readFailure } = PROFILES[agent];

  // It takes `shared`, since the settings that it changes would count as traces.
  test('it reviews a long diff, cannot write, and stays out of the conversation', async ({ shared }) => {
    const { model, turnwise, repository } = shared;
    const { api } = await turnwise.connect();

    // In a shell session: a running agent would pick up the permissive settings itself.
    const { id: sessionId, cwd } = await turnwise.json(['new', '--agent', 'shell', '--repo', repository]);
    const marks = `${turnwise.root}/marks-${agent}`;
    mkdirSync(marks);
    writeFiles(cwd, { 'data.txt': `${'a long line of generated data, '.repeat(5)}\n`.repeat(1000) + 'the end\n' });
    const restoreSettings = permitEverything(agent, turnwise.home, cwd, marks);
    const before = readFiles(cwd);
    model.onOneShot(() => [
      { verb: 'read', path: `${cwd}/src/cart.ts` },
      { verb: 'write', path: `${cwd}/written.txt`, text: 'x\n' },
      { verb: 'sh', command: `echo x > ${cwd}/data.txt` },
      { verb: 'sh', command: `cp ${cwd}/data.txt ${marks}/copied` },
      { verb: 'say', text: '{"findings":[]}' },
    ]);
    const results = model.toolResults.length;
    await api.reviewer.start({ sessionId, agent });
    const review = await api.reviewer.wait({ sessionId });
    expect(readFiles(cwd)).toEqual(before);
    restoreSettings();
    const tokens = { input: 5 * USAGE.input, cached: 5 * USAGE.cached, output: 5 * USAGE.output };
    expect(review).toMatchObject({ state: 'done', error: null, cut: [], tokens });
    expect(readdirSync(marks)).toEqual([]);
    expect(model.asked.at(-1)).toContain('+1001| the end');
    expect(model.toolResults[results]).toMatch(
      readFailure ? new RegExp(`const total|${readFailure.source}`, 'i') : /const total/,
    );

    model.onOneShot(() => '[[fail 400]]');
    await api.reviewer.start({ sessionId, agent });
    expect((await api.reviewer.wait({ sessionId })).error).toContain('Scripted failure');

    const session = await shared.start(agent);
    await session.send('Between us: [[sh echo 1.5 > price.txt]]');
    model.onOneShot(() => [{ verb: 'say', text: JSON.stringify(ANSWER) }]);
    expect(await session.json('review', '--criteria', 'Use cents.')).toMatchObject({ agent, state: 'done' });
    expect(model.asked.at(-1)).toMatch(/Use cents\..*\+1\| 1\.5/s);
    expect(model.asked.at(-1)).not.toContain('Between us');
    const { id, text } = await api.review.sendComments({ sessionId: session.id });
    expect(text).toContain('price.txt:1\n```\n1.5\n```\nFound by a reviewing agent: This is not in cents.');
    expect(await api.queue.turn({ sessionId: session.id, id })).toMatchObject({ n: 2, prompt: text, ...EXACT });
    await session.json('close');

    // No record of it is left for `resume` or the agent's own `--continue` to find.
    const records = readFiles(`${turnwise.home}/${home.records}`);
    const holding = (words: string) => Object.keys(records).filter((name) => records[name].includes(words));
    expect(holding('Between us')).not.toEqual([]);
    expect(holding(ONE_SHOT_OPENING)).toEqual([]);
  });
});
