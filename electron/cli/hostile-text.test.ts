import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { drive } from '../../e2e/support/drive';
import { git, readFiles, writeFiles } from '../../e2e/support/repository';
import { newWorld, startWorld } from '../../e2e/support/world';
import { shellWord } from './common/output';

const ESCAPES = '\x1b]0;title\x07\x9b2J';
const TEXT = `--x <b>'); DROP TABLE turns; -- "%_* $(touch ran) \`touch ran\` ${ESCAPES}\x1b[201~`;
const FILE = `-rf '$(touch ran)' "*" ${ESCAPES}.txt`;
const BRANCH = `x'$(touch\${IFS}ran)"<b>\x9b`;

// Windows allows no such file names.
test.skipIf(process.platform === 'win32')(
  'markup, quotes, dashes and escape bytes stay text from start to landing @slow',
  async () => {
    const { turnwise, repository, api } = await startWorld();
    git(repository, 'switch', '--create', BRANCH);
    const checks = [{ name: 'noisy', run: `printf '%s' '${ESCAPES}'; exit 1` }];
    const { id: sessionId, cwd, name } = await turnwise.json(['new', '--agent', 'shell', `--name=${TEXT}`], repository);
    expect(name).toBe(TEXT);
    const shown = async (...args) => {
      const { stdout, stderr } = await turnwise.run(args, cwd);
      expect([args, stdout + stderr]).toEqual([args, expect.not.stringMatching(/[\0-\x08\x0b-\x1f\x7f-\x9f]/)]);
      return stdout + stderr;
    };

    await shown('turn', 'start', `--prompt=${TEXT}`);
    writeFiles(cwd, { [FILE]: `${TEXT}\n` });
    await shown('turn', 'end');
    expect(await shown('list')).toContain('DROP TABLE');
    expect(JSON.parse(await shown('--json', 'list'))).toMatchObject([{ prompt: TEXT, files: [FILE] }]);
    expect(await shown('sessions')).toContain('DROP TABLE');
    expect(await shown('usage')).not.toBe('');
    expect(await shown('undo', '1', `--file=${FILE}`)).toContain('-rf');
    expect(existsSync(path.join(cwd, FILE))).toBe(false);
    await shown('oops');

    const copy = turnwise.repository({}, 'copy');
    writeFileSync(path.join(turnwise.root, 'patch'), (await turnwise.run(['diff', '1'], cwd)).bytes);
    git(copy, 'apply', path.join(turnwise.root, 'patch'));
    expect(readFiles(copy)).toEqual({ [FILE]: `${TEXT}\n` });

    const question = `Where is the "cart" NEAR(total) OR * %_ '; -- ${ESCAPES}`;
    writeFiles(cwd, { 'cart.ts': 'cart\n' });
    await shown('memory', 'chart', '--file=cart.ts', `--details=${TEXT}`, question);
    expect(JSON.parse(await shown('memory', 'ask', question))).toMatchObject({ files: ['cart.ts'] });
    expect(await shown('memory', 'list')).toContain('NEAR(total)');

    for (const wrong of [
      [`--${ESCAPES}`],
      ['diff', ESCAPES],
      ['list', `--session=${ESCAPES}`],
      ['new', `--agent=${ESCAPES}`],
    ]) {
      expect(await shown(...wrong)).toContain('\ufffd]0;title');
    }

    writeFiles(repository, { '.turnwise.json': JSON.stringify({ checks }) });
    const { projectId } = (await api.sessions.list())[0];
    await api.checks.trust({ projectId, fingerprint: (await api.checks.config({ projectId })).fingerprint });
    expect(await shown('check')).toContain('\ufffd]0;title');

    git(repository, 'config', 'user.name', 'Test');
    git(repository, 'config', 'user.email', 'test@example.com');
    expect(await shown('land', `--message=${TEXT}`)).toContain('-rf');
    expect(git(repository, 'log', '-1', '--format=%s', `refs/heads/${BRANCH}`)).toBe(TEXT);
    expect(readFiles(repository)[FILE]).toBe(`${TEXT}\n`);

    // Left whole, the end of a paste would make keys of what follows it.
    expect((await api.queue.add({ sessionId, text: '# \x1b[201~\x03' })).text).toBe('# ␛[201~␃');
    await shown('close');
    for (const folder of [cwd, repository, turnwise.root]) expect(existsSync(path.join(folder, 'ran'))).toBe(false);
  },
);

test.skipIf(process.platform === 'win32')('a path in a list takes one line, and reads forwards', async () => {
  const { turnwise, open } = await startWorld();
  const session = await open();
  await session.turn({ 'one\ndelete  two\u202etxt.png': 'text\n' });
  for (const args of [['land', '--dry-run'], ['undo', '1'], ['oops']]) {
    const { stdout, stderr } = await turnwise.run(args, session.cwd);
    expect(stdout + stderr).toContain('one\ufffddelete  two\ufffdtxt.png');
  }
});

test.skipIf(process.platform === 'win32')('a name in a suggested command is one word to a shell', () => {
  for (const name of ['origin/main', BRANCH, TEXT, FILE]) {
    expect(execFileSync('sh', ['-c', `printf %s ${shellWord(name)}`], { cwd: newWorld().root, encoding: 'utf8' })).toBe(
      name,
    );
  }
});

test.skipIf(process.platform === 'win32')(
  'a project and a base whose names look like options work as any other @slow',
  async () => {
    const { turnwise, api } = await startWorld();
    const repository = turnwise.repository({ 'a.txt': 'a\n' }, `--help '$(touch ran)' [*] ${ESCAPES}`);
    git(repository, 'config', 'user.name', 'Test');
    git(repository, 'config', 'user.email', 'test@example.com');
    // `git branch` refuses such a name, but git can hold one.
    git(repository, 'update-ref', 'refs/heads/--orphan', 'HEAD');
    git(repository, 'symbolic-ref', 'HEAD', 'refs/heads/--orphan');
    const { id: sessionId, cwd } = await turnwise.json(['new', '--agent', 'shell'], repository);
    await drive(api, sessionId, cwd).turn({ '--all': 'new\n' }, '--amend');
    writeFiles(repository, { 'a.txt': 'b\n' });
    git(repository, 'commit', '--all', '--message', 'Go on');

    expect(await turnwise.json(['update'], cwd)).toMatchObject({ status: 'done', from: '--orphan' });
    expect(await turnwise.json(['land'], cwd)).toMatchObject({ status: 'done' });
    expect(readFiles(repository)).toEqual({ '--all': 'new\n', 'a.txt': 'b\n' });
    expect(git(repository, 'log', '-1', '--format=%s%d')).toMatch(/^--amend \(HEAD -> --orphan/);
    expect(await api.landing.undo({ sessionId })).toMatchObject({ status: 'done' });
    expect(readFiles(repository)).toEqual({ 'a.txt': 'b\n' });
    writeFiles(cwd, { loose: 'uncommitted\n' });
    await api.sessions.close({ sessionId, removeWorktree: true });
    expect(existsSync(cwd)).toBe(false);
  },
);
