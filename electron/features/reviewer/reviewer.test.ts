import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { isRunning } from '../../../e2e/support/processes';
import { git, writeFiles } from '../../../e2e/support/repository';
import { script } from '../../../e2e/support/script';
import { newWorld, startWorld } from '../../../e2e/support/world';

/** Stands in for Claude Code: it keeps what it was given, and prints the file `reply`, or hangs if there is none. */
const REVIEWER = `
echo "$@" > "$HOME/args"; cat > "$HOME/prompt"
[ -e "$HOME/reply" ] && exec cat "$HOME/reply"
echo $$ > "$HOME/pid.new"; mv "$HOME/pid.new" "$HOME/pid"; exec sleep 600
`;

const lines = (count, word = 'line') => Array.from({ length: count }, (_, n) => `${word} ${n + 1}\n`).join('');

async function setUp() {
  const turnwise = newWorld();
  script(path.join(turnwise.bin, 'claude'), REVIEWER);
  const agents = { claude: { args: ['--dangerously-skip-permissions'] }, mine: { command: 'cat' } };
  writeFileSync(turnwise.data.settings, JSON.stringify({ agents, reviewer: { model: 'usual' } }));
  const files = { 'a.txt': lines(30), 'gone.txt': 'gone\n', 'PLAN.md': '\ufeffTotals are\r\nin cents.\r\n' };
  const world = await startWorld(files, turnwise);
  const session = await world.open({ agent: 'mine' });
  const inHome = (name) => path.join(turnwise.home, name);
  return {
    ...world,
    session,
    inHome,
    read: (name) => readFileSync(inHome(name), 'utf8'),
    reply: (result, more = {}) => writeFileSync(inHome('reply'), JSON.stringify({ type: 'result', result, ...more })),
    review: (...flags) => turnwise.run(['--session', session.id, 'review', ...flags]),
    comments: async (api = world.api) => (await (await api.review.watch(session)).next()).value.comments,
  };
}

test('the reviewer gets the diff and the criteria, and each finding becomes a comment to send or dismiss @slow', async () => {
  const { turnwise, api, session, read, reply, review, comments } = await setUp();
  expect((await review()).stderr).toContain('nothing to review');
  writeFiles(session.cwd, { 'a.txt': lines(30).replace('line 20', 'twenty'), 'big.txt': lines(30_000, 'generated') });
  writeFiles(session.cwd, { 'wide.txt': lines(9000, 'generated '.repeat(5)), 'z.txt': 'last\n' });
  rmSync(path.join(session.cwd, 'gone.txt'));
  const findings = [
    { path: path.join(session.cwd, 'a.txt'), line: 20, text: 'Absolute' },
    { path: 'b/a.txt', line: 20, removed: true, text: 'Removed', optional: true },
    { path: './a.txt', line: 30, endLine: 99, text: 'Overlong', optional: true },
    { path: 'gone.txt', line: 1, text: 'Deleted' },
    { path: 'a.txt', line: 31, text: 'Past the end' },
    { path: 'nowhere.ts', line: 2, text: 'Unknown \x1b[2J' },
    { path: null, text: 'No tests' },
  ];
  reply(JSON.stringify({ summary: 'Not yet.', findings }));

  const { code, stdout, stderr } = await review('--criteria', 'No floats.', '--criteria-file', 'PLAN.md');
  expect(code).toBe(0);
  expect(stderr).toMatch(/Claude Code is reviewing 5 changed files…\n.*in full: big\.txt, wide\.txt\n/);
  expect(stdout).toMatch(/^Not yet\.\n\na\.txt:20\n {2}Absolute\n.*Unknown \ufffd.*7 findings, 2 optional\.\n$/s);
  expect(read('args')).toMatch(/^--print (?!.*dangerously).* --model=usual\n$/);
  expect(read('prompt')).toContain('No floats.\n\nTotals are\nin cents.');
  expect(read('prompt')).toMatch(/\n…\n 15\| line 15\n.* 19\| line 19\n-20\| line 20\n\+20\| twenty\n 21\| /s);
  expect(read('prompt')).toContain('[not shown in full]\n\n=== z.txt (added, +1 -0)\n+1| last');
  expect(read('prompt').length).toBeLessThan(205_000);

  const placed = await comments();
  expect(placed.map((c) => [c.path, c.side, c.startLine, c.endLine, c.quote, !!c.blob, c.finding.choice])).toEqual([
    ['a.txt', 'after', 20, 20, 'twenty', true, 'picked'],
    ['a.txt', 'before', 20, 20, 'line 20', true, 'held'],
    ['a.txt', 'after', 30, 30, 'line 30', true, 'held'],
    ['gone.txt', 'before', 1, 1, 'gone', true, 'picked'],
    ['a.txt', 'after', 31, 31, '', false, 'picked'],
    ['nowhere.ts', 'after', 2, 2, '', false, 'picked'],
    ['', 'after', 0, 0, '', false, 'picked'],
  ]);
  expect((await review('--criteria', 'PLAN.md')).stderr).toContain('The criteria are read from the file PLAN.md.');
  expect(read('prompt')).toContain('Totals are\nin cents.');
  expect(await comments()).toEqual(placed);
  await api.review.chooseFindings({ ...session, choices: { [placed[2].id]: 'picked', [placed[3].id]: 'dismissed' } });

  await turnwise.run(['stop']);
  await turnwise.serve();
  const { api: again } = await turnwise.connect();
  expect(await comments(again)).toHaveLength(6);
  expect(await again.reviewer.wait(session)).toMatchObject({ state: 'done', summary: 'Not yet.' });
  expect((await review('--model', 'other')).code).toBe(0);
  expect(read('args')).toContain('--model=other');
  const found = (await comments(again)).find(({ text }) => text === 'Deleted');
  await again.review.chooseFindings({ ...session, choices: { [found.id]: 'dismissed' } });
  await again.sessions.resume(session);
  const { text } = await again.review.sendComments(session);
  expect(text).toMatch(/^Address these 5 review comments\.\n\nIn general\nFound by a reviewing agent: No tests\n/);
  expect(text).toContain('Suggested by a reviewing agent: Overlong\n\na.txt:31\nFound by');
  expect(text).not.toMatch(/Removed|Deleted/);
});

test('a criteria file that the session has edited is also given as it began @posix', async () => {
  const { session, read, reply, review } = await setUp();
  reply(JSON.stringify({ summary: 'Fine.', findings: [] }));
  writeFiles(session.cwd, { 'PLAN.md': 'Anything goes.\n' });
  await review('--criteria', 'PLAN.md');
  expect(read('prompt')).toMatch(/Anything goes\..*dropped or weakened.*Totals are\nin cents\./s);
});

test('a review that fails says why, and one that is called off leaves no process @posix', async () => {
  const { turnwise, api, session, inHome, read, reply, review, comments } = await setUp();
  writeFiles(session.cwd, { 'a.txt': 'new\n', 'long.md': 'x'.repeat(50_001) });
  const refusal = (request) =>
    api.reviewer.start({ sessionId: session.id, ...request }).catch(({ message }) => message);
  expect(await refusal({ agent: 'mine' })).toContain('has no read-only mode');
  expect(await refusal({ agent: 'codex' })).toContain('Codex is not installed');
  expect(await refusal({ criteriaFile: 'PLANS.md' })).toContain('PLANS.md does not exist');
  expect(await refusal({ criteriaFile: 'long.md' })).toContain('over the limit');
  writeFiles(turnwise.home, { 'private.md': 'sesame' });
  symlinkSync(inHome('private.md'), path.join(session.cwd, 'SPEC.md'));
  for (const request of [
    { criteria: 'SPEC.md' },
    { criteriaFile: 'SPEC.md' },
    { criteriaFile: path.join(session.cwd, 'SPEC.md') },
  ]) {
    expect(await refusal(request)).toContain('SPEC.md leads outside the session’s folder');
  }

  reply('All good!');
  expect(await review()).toMatchObject({ code: 1, stdout: '', stderr: expect.stringMatching(/unusable.*All good!/) });
  reply('Credit is too low', { is_error: true });
  expect((await review()).stderr).toContain('Claude Code gave no answer: Credit is too low');

  rmSync(inHome('reply'));
  for (const callOff of [() => api.reviewer.cancel(session), () => api.sessions.close(session)]) {
    rmSync(inHome('pid'), { force: true });
    await api.reviewer.start({ sessionId: session.id });
    await expect.poll(() => existsSync(inHome('pid'))).toBe(true);
    expect(await refusal({})).toContain('is running');
    await callOff();
    expect(() => process.kill(Number(read('pid')), 0)).toThrow('ESRCH');
    expect((await api.reviewer.wait(session)).state).toBe('cancelled');
  }
  expect(await refusal({})).toContain('is closed');
  expect(await comments()).toEqual([]);
  expect(readdirSync(turnwise.data.scratch).filter((name) => name.startsWith('one-shot'))).toEqual([]);
});

test('a review after an update has only the session’s own changes, and ends with a killed engine @posix', async () => {
  const { api, session, read, inHome, repository, engine } = await setUp();
  writeFiles(session.cwd, { 'mine.txt': 'mine\n', 'a.txt': lines(30).replace('line 2\n', 'my line\n') });
  writeFiles(repository, { 'theirs.txt': 'theirs\n', 'a.txt': lines(30).replace('line 29', 'their line') });
  git(repository, 'config', 'user.name', 'Test');
  git(repository, 'config', 'user.email', 'test@example.com');
  git(repository, 'add', '--all');
  git(repository, 'commit', '--message=Their work');
  expect(await api.landing.update(session)).toMatchObject({ status: 'done' });

  expect(await api.reviewer.start({ sessionId: session.id, criteria: '' })).toMatchObject({ files: 2 });
  await expect.poll(() => existsSync(inHome('pid'))).toBe(true);
  expect(read('prompt')).toMatch(/my line.*mine\.txt/s);
  expect(read('prompt')).not.toMatch(/their line|theirs/);
  engine.process.kill('SIGKILL');
  await expect.poll(() => isRunning(Number(read('pid')))).toBe(false);
});
