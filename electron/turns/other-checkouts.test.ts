import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { git, writeFiles } from '../../e2e/support/repository';
import { shareEngine, startWorld } from '../../e2e/support/world';
import { changesInOtherCheckouts } from './other-checkouts';

shareEngine();

const outliveClockTick = () => setTimeout(60);

async function setUp() {
  const { api, repository, open } = await startWorld({ '.gitignore': '.env\ndata/\ndist/\n.idea/\n', 'a.txt': 'a\n' });
  writeFiles(repository, { '.env': 'KEY=1\n', 'data/db': 'rows\n', 'dist/app.js': '', '.idea/state': '', dirty: '' });
  const other = path.join(repository, '../other');
  git(repository, 'worktree', 'add', '-q', '-b', 'other', other);
  const [session, neighbour] = [await open(), await open()];
  const env = { PATH: process.env.PATH, MAIN: repository, OTHER: other, NEIGHBOUR: neighbour.cwd };
  const identity = 'git() { command git -c user.name=t -c user.email=t@example.com "$@"; }';
  async function turn(script) {
    await outliveClockTick();
    const { notCovered } = await session.turn(
      () => void execFileSync('sh', ['-ec', `${identity}; ${script}`], { cwd: session.cwd, env }),
    );
    return notCovered.map((one) => `${one.reason} ${path.relative(repository, one.path) || '.'}`).sort();
  }
  return { api, repository, other, session, turn };
}

test('a turn with no diff names the other checkouts that changed while it ran @posix @slow', async () => {
  const { turn } = await setUp();
  expect(await turn('true')).toEqual([]);
  for (const script of ['echo KEY=changeme > .env', 'git clean -fdq', 'echo b >> a.txt', 'git restore a.txt'])
    expect([script, await turn(`cd "$MAIN"; ${script}`)]).toEqual([script, ['other-checkout .']]);
  expect(await turn('echo by an editor > "$MAIN/.idea/state"')).toEqual([]);
  expect(await turn('git -C "$MAIN" clean -fdXq')).toEqual([
    'deleted-in-checkout .env',
    'deleted-in-checkout data/db',
    'other-checkout .',
  ]);
  expect(await turn('cd "$MAIN"; git commit -q --allow-empty -m b')).toEqual(['other-checkout .']);
  expect(await turn('cd "$OTHER"; echo c >> a.txt; git commit -qam c')).toEqual(['other-checkout ../other']);
  expect(await turn('echo recorded there > "$NEIGHBOUR/a.txt"')).toEqual([]);
  expect(await turn('echo own > own; echo by the user >> "$MAIN/a.txt"')).toEqual([]);
});

test('a turn with a record names only a checkout that one of its steps names @posix @slow', async () => {
  const { repository, other, session } = await setUp();
  const since = Date.now();
  await outliveClockTick();
  for (const root of [repository, other]) writeFiles(root, { 'a.txt': 'changed\n' });
  const main = { root: repository, ignored: Promise.resolve([]) };
  const foundBy = async (...steps) => {
    const others = { main, since, isAccountedFor: async (root) => root === session.cwd };
    const found = await changesInOtherCheckouts(session.cwd, { steps, isUnexplained: false }, others);
    return found.map((one) => one.path);
  };
  expect(await foundBy('npm test', `${session.cwd}/a.txt`, 'cat src/shop.ts src/others/a')).toEqual([]);
  expect(await foundBy(`${repository}/a.txt`)).toEqual([repository]);
  expect(await foundBy('cd "$TURNWISE_ROOT"')).toEqual([repository, other]);
  expect(await foundBy('cd ~/code/shop && make', 'git -C ..\\other commit')).toEqual([repository, other]);
});
