import path from 'node:path';
import { expect, test } from 'vitest';
import { git } from '../../../e2e/support/repository';
import { script } from '../../../e2e/support/script';
import { landingWorld, lines } from './testing';

const URL = 'https://forge.invalid/acme/shop/pull/7';

async function withRemote(gh = `[ $1 = pr ] && printf '%s\\n' "$@" > "$HOME/gh-args"; echo ${URL}`) {
  const world = await landingWorld();
  const remote = path.join(world.turnwise.home, 'remote.git');
  git(world.turnwise.home, 'init', '--bare', remote);
  git(world.repository, 'remote', 'add', 'origin', remote);
  git(world.repository, 'push', '--set-upstream', 'origin', 'main');
  script(path.join(world.turnwise.bin, 'gh'), gh);
  const session = await world.open();
  await session.turn({ 'a.txt': lines({ 1: 'one' }) }, 'First');
  return { ...world, remote, session, branch: session.branch! };
}

test('a pull request is opened, added to, updated after a conflict, and followed by another once merged @slow', async () => {
  const { turnwise, repository, remote, session, branch, read, commit, subjects } = await withRemote();
  const { landing } = await session.landed({ mode: 'pr', message: '--title $(x)\n\nThe body' });
  expect(landing.pushed).toEqual({ remote: 'origin', branch, url: URL, opened: true });
  expect(read('gh-args', turnwise.home)).toBe(
    `pr\ncreate\n--base\nmain\n--head\n${branch}\n--title\n--title $(x)\n--body\nThe body\n`,
  );
  expect(git(remote, 'rev-parse', `${branch}^{tree}`)).toBe(session.addAll());
  expect(subjects()).toEqual([]);
  expect(await session.land({ mode: 'pr' })).toMatchObject({ status: 'nothing' });

  script(path.join(turnwise.bin, 'gh'), `echo "a pull request already exists:\n${URL}" >&2; exit 1`);
  await session.turn({ 'a.txt': lines({ 1: 'uno' }) }, 'Second');
  expect((await session.landed({ mode: 'pr' })).landing.pushed).toMatchObject({ branch, url: URL, opened: true });
  expect(git(remote, 'log', '--format=%s', `main..${branch}`)).toBe('Second\n--title $(x)');

  commit({ 'a.txt': lines({ 1: 'theirs' }) });
  git(repository, 'push');
  expect(await session.land({ mode: 'pr' })).toMatchObject({
    status: 'conflict',
    plan: { behind: { branch: 'origin/main' } },
  });
  await session.update({ from: 'origin/main', markers: true });
  await session.turn({ 'a.txt': lines({ 1: 'both' }) }, 'Resolve');
  await session.landed({ mode: 'pr' });
  expect(git(remote, 'rev-parse', `${branch}^2`, `${branch}^{tree}`).split('\n')).toEqual([
    git(remote, 'rev-parse', 'main'),
    session.addAll(),
  ]);

  git(repository, 'merge', '--squash', `origin/${branch}`);
  commit({}, 'Squashed by the forge');
  git(repository, 'push');
  await session.turn({ 'a.txt': lines({ 1: 'next' }) }, 'Next');
  const next = (await session.landed({ mode: 'pr' })).landing.pushed!.branch;
  expect(next).not.toBe(branch);
  expect(git(remote, 'log', '--format=%s', `main..${next}`)).toBe('Next');
});

test('unpushed commits that an update brought in are pushed on request, and later ones are not @slow', async () => {
  const { remote, session, branch, commit } = await withRemote();
  commit({ private: '1\n' }, 'Unpushed');
  await session.update();
  await session.landed({ mode: 'pr', includeOutside: true });
  expect(git(remote, 'log', '--format=%s', `main..${branch}`)).toBe('First\nUnpushed');

  commit({ private: '2\n' });
  await session.update();
  expect(await session.land({ mode: 'pr' })).toMatchObject({
    status: 'nothing',
    plan: { outside: [{ subject: 'Work of others', lands: false }] },
  });
});

test('a rejected push leaves everything as it was, and is quoted', async () => {
  const { remote, session, everything, hook } = await withRemote();
  const before = everything(session);
  script(path.join(remote, 'hooks/pre-receive'), 'echo "Closed for the weekend"; exit 1');
  expect(await session.land({ mode: 'pr' })).toMatchObject({
    status: 'refused',
    output: expect.stringContaining('weekend'),
  });
  hook('pre-push', 'head -n 1 a.txt; exit 1');
  expect(await session.land({ mode: 'pr' })).toMatchObject({
    status: 'refused',
    output: expect.stringMatching(/^one/),
  });
  expect(everything(session)).toEqual(before);
  expect(git(remote, 'branch', '--format=%(refname)')).toBe('refs/heads/main');
});

test('where gh fails, the compare link stands in, and a branch that the agent pushed is built on @slow', async () => {
  const { repository, remote, session, branch, commit } = await withRemote('echo "Run gh auth login" >&2; exit 4');
  const url = 'https://me:s3cret@forge.invalid/acme/shop.git';
  git(repository, 'config', `url.${remote}.insteadOf`, url);
  git(repository, 'remote', 'set-url', 'origin', url);
  commit({}, 'By the agent', session.cwd);
  git(session.cwd, 'push', 'origin', 'HEAD');
  await session.turn({ 'a.txt': lines({ 1: 'uno' }) });

  const result = await session.landed({ mode: 'pr', message: 'More' });
  expect(result.landing.pushed).toMatchObject({
    url: `https://forge.invalid/acme/shop/compare/main...${branch}`,
    opened: false,
  });
  expect(result.plan.notes).toEqual([expect.stringContaining('gh auth login')]);
  expect(git(remote, 'log', '--format=%s', `main..${branch}`)).toBe('More\nBy the agent');
});
