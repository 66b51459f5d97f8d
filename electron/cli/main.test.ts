import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { isRunning, processesIn } from '../../e2e/support/processes';
import { git, readFiles, writeFiles } from '../../e2e/support/repository';
import { CLI } from '../../e2e/support/turnwise';
import { newWorld, startWorld } from '../../e2e/support/world';

test('one bad turn of eleven is undone, and later turns and a hand edit stay @slow', async () => {
  const { turnwise, open } = await startWorld({ 'tsconfig.json': '{ "strict": true }\n', 'notes.md': 'notes\n' });
  const session = await open();
  const { cwd } = session;
  for (let n = 1; n <= 11; n++) {
    if (n === 7) writeFiles(cwd, { 'notes.md': 'by hand\n' });
    await session.turn(n === 9 ? { 'tsconfig.json': 'broken\n' } : { [`src/${n}.ts`]: `${n}\n` }, `prompt ${n}`);
  }
  const full = readFiles(cwd);

  await turnwise.json(['undo', '9'], path.join(cwd, 'src'));
  expect(readFiles(cwd)).toEqual({ ...full, 'tsconfig.json': '{ "strict": true }\n' });
  const turns = await turnwise.json(['list'], cwd);
  expect(turns[6].files).toEqual(['src/7.ts']);
  expect(turns[8]).toMatchObject({
    n: 9,
    prompt: 'prompt 9',
    reply: '',
    outcome: 'done',
    added: 1,
    removed: 1,
    undone: true,
  });
  await turnwise.json(['oops'], cwd);
  expect(readFiles(cwd)).toEqual(full);
});

test('diff prints the exact bytes, which git applies @slow @posix', async () => {
  const turnwise = newWorld();
  const repository = turnwise.repository();
  const { cwd } = await turnwise.json(['new', '--agent', 'shell'], repository);
  const files = {
    'latin1.txt': Buffer.from('caf\xe9\r\n', 'latin1'),
    binary: Buffer.from([0, 255]),
    large: 'line\n'.repeat(200_000),
  };
  await turnwise.json(['turn', 'start'], cwd);
  writeFiles(cwd, files);
  await turnwise.json(['turn', 'end'], cwd);

  writeFileSync(path.join(turnwise.root, 'patch'), (await turnwise.run(['diff', '1'], cwd)).bytes);
  git(repository, 'apply', path.join(turnwise.root, 'patch'));
  for (const [name, content] of Object.entries(files)) {
    expect(readFileSync(path.join(repository, name)).equals(Buffer.from(content))).toBe(true);
  }
});

test('undo --file takes a path from the current folder or from the root', async () => {
  const { turnwise, open } = await startWorld({ 'src/keep': '' });
  const session = await open();
  await session.turn({ 'src/a': 'a', 'src/b': 'b', a: 'top' });
  for (const file of ['a', 'src/b']) await turnwise.json(['undo', '1', '--file', file], path.join(session.cwd, 'src'));
  expect(readFiles(session.cwd)).toEqual({ a: 'top', 'src/keep': '' });
});

test('a refusal exits 1 with its cause on stderr, and wrong usage exits 2 @slow', async () => {
  const { turnwise, open } = await startWorld({ a: '0\n' });
  const session = await open();
  await session.turn({ a: '1\n' });
  await session.turn({ a: '2\n' });
  for (const [command, code, cause] of [
    ['undo 1', 1, /conflicts in:\n {2}a\n.*turn 2/],
    ['diff 3', 1, /no turn 3\. The last one is turn 2/],
    ['turn end', 1, /No turn is running/],
    ['resume', 1, /already running/],
    ['list --session nobody', 1, /No session has the id or name "nobody"/],
    ['undo 0', 2, /whole number from 1/],
    ['list extra', 2, /too many arguments/],
    ['new', 2, /--agent/],
    ['lsit', 2, /neither a command nor a folder/],
  ]) {
    const result = await turnwise.run(command.split(' '), session.cwd);
    expect(result).toMatchObject({ code, stdout: '', stderr: expect.stringMatching(cause) });
  }
});

test('two sessions in one folder get a warning, and must be told apart @slow', async () => {
  const { turnwise, repository, open } = await startWorld();
  await open({ worktree: false, name: 'First' });
  expect((await turnwise.run(['new', '--agent', 'shell', '--no-worktree'], repository)).stderr).toMatch(
    /"First" also works/,
  );
  expect((await turnwise.run(['list'], repository)).stderr).toMatch(/2 sessions work in this folder/);
  await turnwise.json(['close', '--session', 'First']);
  expect(await turnwise.json(['list'], repository)).toEqual([]);
  expect(await turnwise.json(['sessions'])).toMatchObject([
    { name: 'Shell', agent: 'shell', cwd: repository, state: 'idle' },
  ]);
});

test('escape bytes in names and prompts never reach the terminal @slow', async () => {
  const { turnwise, open } = await startWorld();
  const session = await open({ name: 'a\x1b]0;title\x07' });
  await session.turn({ 'file\x1b[2J': 'x' }, '\x1b[2Jprompt');
  for (const command of [['sessions'], ['list'], ['undo', '1'], ['close']]) {
    const { code, stdout, stderr } = await turnwise.run(command, session.cwd);
    expect([code, (stdout + stderr).match(/[\x1b\x07]/)]).toEqual([0, null]);
  }
});

test('keys, screen and wait drive a terminal', async () => {
  const { turnwise, api, open } = await startWorld();
  const session = await open();
  await api.turns.start(session);
  expect(await turnwise.run(['wait', '--timeout', '0.1'], session.cwd)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/is working/),
  });
  await turnwise.json(['keys', 'echo $((6 * 7)); exit\r'], session.cwd);
  expect((await turnwise.run(['wait'], session.cwd)).stdout).toBe('exited\n');
  expect((await turnwise.run(['screen'], session.cwd)).stdout).toMatch(/^42$/m);
});

describe('the engine', () => {
  const pidOf = (turnwise) => JSON.parse(readFileSync(turnwise.data.endpoint, 'utf8')).pid;

  test('is started once for many commands, and leaves with its last terminal @slow', async () => {
    const turnwise = newWorld();
    const repository = turnwise.repository();
    const sessions = await Promise.all([1, 2, 3].map(() => turnwise.json(['new', '--agent', 'shell'], repository)));
    const pid = pidOf(turnwise);
    for (const { id } of sessions) await turnwise.json(['close', '--session', id]);
    await expect.poll(() => isRunning(pid)).toBe(false);
    expect(existsSync(turnwise.data.endpoint)).toBe(false);
  });

  test.runIf(process.platform === 'linux')('stays stopped, though several commands raced to start it', async () => {
    const turnwise = newWorld();
    const repository = turnwise.repository();
    await Promise.all([1, 2, 3].map(() => turnwise.json(['new', '--agent', 'shell'], repository)));
    const engines = processesIn(turnwise.data.root);
    await turnwise.json(['stop']);
    await expect.poll(() => existsSync(turnwise.data.endpoint) || !engines.some(isRunning)).toBe(true);
    expect(existsSync(turnwise.data.endpoint)).toBe(false);
  });

  test('says when its data folder cannot be made', async () => {
    const turnwise = newWorld();
    turnwise.env.TURNWISE_HOME = path.join(turnwise.root, 'a file');
    writeFileSync(turnwise.env.TURNWISE_HOME, '');
    for (const command of ['sessions', 'serve']) {
      expect(await turnwise.run([command])).toMatchObject({
        code: 1,
        stderr: expect.stringMatching(/a file.*TURNWISE_HOME/),
      });
    }
  });

  test('owns its data folder alone, even if its lock was damaged, and stops on a signal @slow @posix', async () => {
    const turnwise = newWorld();
    writeFileSync(turnwise.data.lock, 'stray bytes '.repeat(20));
    const engine = await turnwise.serve();
    expect(await turnwise.run(['serve'])).toMatchObject({ code: 1, stderr: expect.stringMatching(/already running/) });
    engine.process.kill('SIGTERM');
    expect(await once(engine.process, 'exit')).toEqual([0, null]);
    expect(await turnwise.json(['stop'])).toEqual({ stopped: false });
  });

  test('that cannot start says why', async () => {
    const turnwise = newWorld();
    mkdirSync(turnwise.data.database);
    expect(await turnwise.run(['sessions'])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/Cannot open .*\.db/),
    });
  });

  test.runIf(process.platform === 'linux')(
    'is served to a browser, with the reason, where there is no display',
    async () => {
      const turnwise = newWorld();
      const repository = turnwise.repository();
      const { url, messages } = await turnwise.serve([repository]);
      expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?project=[\w-]+#token=\w{64}$/);
      await expect.poll(messages).toMatch(/^There is no display\.\nThe desktop app cannot start, .*\n$/);
      const { value } = await (await (await turnwise.connect()).api.engine.watch()).next();
      expect(value.projects).toMatchObject([{ root: repository }]);
    },
  );
});

test.skipIf(process.platform === 'win32')('a build leaves the command executable, for a link to it', () => {
  expect(execFileSync(CLI, ['--help'], { env: newWorld().env, encoding: 'utf8' })).toContain('Usage: turnwise');
});
