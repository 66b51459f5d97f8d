import { appendFileSync, existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { git, writeFiles } from '../../../e2e/support/repository';
import { script } from '../../../e2e/support/script';
import { newWorld } from '../../../e2e/support/world';
import { landingWorld, lines, remoteWorld } from './testing';

test("hooks run on the files that land, with the project's tools, and commits are signed with the login's key @posix", async () => {
  const turnwise = newWorld();
  appendFileSync(path.join(turnwise.home, '.profile'), 'export SIGNING_AGENT=from-login\n');
  const { repository, open, read } = await landingWorld({ '.gitignore': 'node_modules/\n.hooks/\n' }, turnwise);
  const log = path.join(turnwise.home, 'log');
  script(path.join(repository, 'node_modules/.bin/lint'), `cat b.txt >> ${log}`);
  script(path.join(repository, '.hooks/pre-commit'), 'node_modules/.bin/lint && git add --all');
  script(path.join(repository, '.hooks/commit-msg'), `printf '\\nReviewed: yes\\n' >> "$1"`);
  for (const name of ['pre-merge-commit', 'post-merge'])
    script(path.join(repository, '.hooks', name), `echo ${name} >> ${log}`);
  script(
    path.join(turnwise.bin, 'signer'),
    `cat > /dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; printf -- '-----BEGIN PGP SIGNATURE-----\\n%s\\n-----END PGP SIGNATURE-----\\n' "$SIGNING_AGENT"`,
  );
  const settings = { 'core.hooksPath': '.hooks', 'commit.gpgSign': 'true', 'gpg.program': 'signer' };
  for (const [name, value] of Object.entries(settings)) git(repository, 'config', name, value);
  const session = await open();
  await session.turn({ 'b.txt': 'one\n' }, 'First');
  await session.turn({ 'b.txt': 'two\n' }, 'Second');

  await session.landed({ mode: 'merge' });
  expect(read('log', turnwise.home)).toBe('one\ntwo\npre-merge-commit\ntwo\npost-merge\n');
  for (const ref of ['main', 'main^2', 'main^2~']) {
    expect(git(repository, 'cat-file', 'commit', ref)).toMatch(/from-login[^]*Reviewed: yes/);
  }
  expect(git(repository, 'ls-tree', '--name-only', 'main')).toBe('.gitignore\nb.txt');
  expect(existsSync(path.join(repository, 'node_modules/.bin/lint'))).toBe(true);
});

test.for([
  ['pre-commit', 'echo spoilt > a.txt; grep -q two b.txt || exit 0; echo "b.txt is wrong"; exit 1', 'b.txt is wrong'],
  ['commit-msg', 'echo "No ticket" >&2; exit 1', 'No ticket'],
  ['pre-commit', 'read answer < /dev/tty', '/dev/tty'],
  ['reference-transaction', '[ $1 = prepared ] && grep -q heads/main && echo Frozen >&2 && exit 1; exit 0', 'Frozen'],
] as const)('a failing %s hook leaves everything as it was, and is quoted @posix', async ([name, body, said]) => {
  const { api, open, hook, everything } = await landingWorld();
  const session = await open();
  await session.turn({ 'b.txt': 'one\n' });
  await session.turn({ 'b.txt': 'two\n' });
  hook(name, body);
  const before = everything(session);
  expect(await session.land({ mode: 'commits' })).toMatchObject({
    status: 'refused',
    output: expect.stringContaining(said),
  });
  expect(everything(session)).toEqual(before);
  expect(await api.landing.list({ sessionId: session.id })).toEqual([]);
});

test('a filter that fails half way through the checkout leaves everything as it was @slow', async () => {
  const { repository, open, everything } = await landingWorld({ 'a.txt': 'a\n', '.gitattributes': 'z.bin filter=x\n' });
  const settings = { clean: 'cat', smudge: 'false', required: 'true' };
  for (const [name, value] of Object.entries(settings)) git(repository, 'config', `filter.x.${name}`, value);
  const session = await open();
  await session.turn({ 'a.txt': 'changed\n', 'b/new.txt': 'new\n', 'z.bin': 'z' });
  const before = everything(session);
  expect(await session.land()).toMatchObject({ status: 'refused', output: expect.stringContaining('smudge') });
  expect(everything(session)).toEqual(before);
});

test('a commit that arrives while the hooks run is kept', async () => {
  const { repository, open, hook, subjects } = await landingWorld();
  const session = await open();
  await session.turn({ 'b.txt': 'b\n' });
  hook('pre-commit', `unset GIT_DIR GIT_INDEX_FILE; git -C ${repository} commit -n --allow-empty -m Meanwhile`);
  expect(await session.land()).toMatchObject({ status: 'refused', reason: expect.stringContaining('meantime') });
  expect(subjects()).toEqual(['Meanwhile']);
});

test("what a formatting hook changed does not conflict with the session's next edit @slow", async () => {
  const { open, hook, read } = await landingWorld();
  hook('pre-commit', 'tr X x < a.txt > t && mv t a.txt && git add a.txt');
  const session = await open();
  await session.turn({ 'a.txt': lines({ 1: 'X one' }) });
  expect((await session.landed()).plan.notes).toEqual([expect.stringContaining('A hook changed a.txt')]);
  expect(await session.land()).toMatchObject({ status: 'nothing' });
  writeFiles(session.cwd, { 'a.txt': lines({ 1: 'X two' }) });
  await session.landed({ mode: 'commits' });
  expect(read('a.txt')).toBe(lines({ 1: 'x two' }));
});

test('hooks are on the branch that the commit is for, and config by folder still applies @slow', async () => {
  const { turnwise, repository, open, hook, read, sh } = await remoteWorld(undefined, newWorld());
  writeFiles(turnwise.home, { work: '[user]\nemail = work@example.com\n' });
  appendFileSync(path.join(turnwise.home, '.gitconfig'), `[includeIf "gitdir:${repository}/"]\npath = work\n`);
  for (const name of ['pre-commit', 'pre-push']) hook(name, `echo ${name} $(git branch --show-current) >> "$HOME/log"`);
  const session = await open({ branch: 'feature/ABC-1' });
  await session.turn({ b: 'b\n' });
  await session.landed({ mode: 'merge' });
  await session.landed({ mode: 'pr' });
  expect(read('log', turnwise.home)).toBe(
    'pre-commit feature/ABC-1\npre-commit main\npre-commit feature/ABC-1\npre-push feature/ABC-1\n',
  );
  expect(sh('git log -1 --format=%ae')).toBe('work@example.com\n');
  expect(existsSync(path.join(repository, '.git/turnwise-landing'))).toBe(false);
});
