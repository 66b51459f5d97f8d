import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect } from 'vitest';
import { AGENT_IDS } from '../support/agent-profiles';
import { EXACT, testIn } from './world';

const test = testIn();

describe.each(AGENT_IDS)('%s', (agent) => {
  test('it lists its models and permission modes, and starts with the chosen ones', async ({ world }) => {
    const { model: usual } = await (await world.start(agent)).send('[[say Hello.]]');
    const { api } = await world.turnwise.connect();
    const [models, modes] = await Promise.all([api.engine.models({ agent }), api.engine.permissionModes({ agent })]);
    expect([models.length, modes.length].map((length) => length > 0)).toEqual([true, true]);
    await expect(world.start(agent, '--permission-mode', 'none')).rejects.toThrow(modes.join(', '));

    const mode = modes.find((one) => /plan|read-only/.test(one));
    const model = models.findLast((one) => one.endsWith(usual)) ?? models[0];
    const session = await world.start(agent, '--model', model, '--permission-mode', mode);
    expect(await session.send('[[say Hello.]]')).toMatchObject({ outcome: 'done', ...EXACT });
    const commands = execFileSync('ps', ['-Aww', '-o', 'args='], { encoding: 'utf8' }).split('\n');
    expect(commands.filter((line) => line.includes(`--model=${model} `) && line.includes(`=${mode}`))).not.toEqual([]);
  });

  test('Ctrl+Z does not suspend it', async ({ world }) => {
    const session = await world.start(agent);
    await session.keys('\x1a\x1b[122;5u');
    expect(await session.send('[[say Hello.]]')).toMatchObject({ outcome: 'done', ...EXACT });
  });

  test('a port that its command opens is listed, and its own are not', async ({ world }) => {
    const session = await world.start(agent);
    const script = `const server = require('http').createServer((_, to) => (to.end('app'), server.close())).listen(0)`;
    writeFileSync(path.join(session.cwd, 'server.cjs'), script);
    await session.queue('[[sh node server.cjs]]');
    const pages = async () =>
      Promise.all((await session.status()).listening.map(async ({ url }) => (await fetch(url)).text()));
    await expect.poll(pages).toEqual(['app']);
    await session.recorded(1);
  });

  test('started in a package, it works there, and is told of restores in its own paths', async ({ world }) => {
    const session = await world.start(agent, '--repo', path.join(world.repository, 'src'));
    expect(await session.send('[[sh echo a > here.txt]]')).toMatchObject({ files: ['src/here.txt'], ...EXACT });
    await session.json('undo', '1');
    await expect.poll(async () => (await session.status()).note).toContain('them: here.txt');
  });
});

test('`task start` gives each agent its own model', async ({ world }) => {
  const start = (model) =>
    world.turnwise.run(
      ['task', 'start', '--agent', 'claude,codex', '--prompt', 'Hello', '--model', model],
      world.repository,
    );
  expect(await start('opus')).toMatchObject({ code: 1, stderr: expect.stringContaining('claude=NAME') });
  expect(await start('claude=haiku')).toMatchObject({ code: 0 });
  const commands = execFileSync('ps', ['-Aww', '-o', 'args='], { encoding: 'utf8' }).split('\n');
  expect(commands.filter((line) => line.includes('--model=haiku')).map((line) => /codex/.test(line))).toEqual([false]);
});
