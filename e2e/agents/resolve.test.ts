import { describe, expect } from 'vitest';
import { AGENT_IDS } from '../support/agent-profiles';
import { testIn } from './world';

const test = testIn({}, { 'limit.txt': '1\n' });

describe.each(AGENT_IDS)('%s', (agent) => {
  test('it resolves the conflict of an undo, outside its conversation', async ({ world }) => {
    const { model } = world;
    const session = await world.start(agent);
    await session.send('Raise the limit. [[sh echo 20 > limit.txt]]');
    await session.send('Double the limit. [[sh echo 40 > limit.txt]]');
    expect(await session.run('undo', '1')).toMatchObject({ code: 1, stderr: expect.stringContaining('--resolve') });

    const answer = JSON.stringify({ resolutions: [{ conflict: 1, text: '2' }] });
    model.onOneShot(() => [
      { verb: 'write', path: `${session.cwd}/written.txt`, text: 'x\n' },
      { verb: 'say', text: `Here it is:\n\`\`\`json\n${answer}\n\`\`\`` },
    ]);
    expect(await session.json('undo', '1', '--resolve', '--dry-run')).toMatchObject({
      status: 'preview',
      places: [{ path: 'limit.txt', how: 'written', by: [{ kind: 'turn', n: 2 }] }],
    });
    expect(model.asked.at(-1)).toMatch(/Raise the limit.*Double the limit.*Conflict 1: limit\.txt/s);
    expect([session.read('limit.txt'), session.has('written.txt')]).toEqual(['40\n', false]);

    model.onOneShot(() => '[[fail 400]]');
    expect((await session.run('undo', '1', '--ask-again')).stderr).toContain('Scripted failure');
    expect(await session.json('undo', '1', '--resolve')).toMatchObject({ status: 'done' });
    expect(session.read('limit.txt')).toBe('2\n');
    expect(await session.list()).toHaveLength(2);
  });
});
