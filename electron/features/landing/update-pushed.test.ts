// @module-tag posix
import { expect, test } from 'vitest';
import { git } from '../../../e2e/support/repository';
import { shareEngine } from '../../../e2e/support/world';
import { remoteWorld } from './testing';

shareEngine();

async function pushedWithKey(only?: string[]) {
  const world = await remoteWorld();
  const session = await world.open({ branch: 'feature' });
  await session.turn({ b: 'b\n', 'key.pem': 'KEY\n' }, 'Add b');
  await session.landed({ mode: 'pr', only });
  const published = () => git(world.remote, 'log', '--format=', '--name-only', 'main..feature').split(/\n+/).sort();
  return { ...world, session, published };
}

test.for([
  ['a pull', 'git switch -q feature', 'feature', { pull: true }],
  ['an update', 'true', 'main', { remoteBase: true }],
] as const)('after %s, a plain push publishes nothing that was left out', async ([, start, branch, how]) => {
  const { session, sh, elsewhere, published } = await pushedWithKey(['b']);
  await session.run('echo c > c; git add c; git commit -qm "Add c"');
  elsewhere(`${start}; echo d > d; git add d; git commit -qm "Add d"; git push -q origin ${branch}`);
  expect(await session.update(how)).toMatchObject({ status: 'done' });
  expect(sh('git push -q; git status --short; cat d', session.cwd)).toBe('?? key.pem\nd\n');
  expect(published()).toEqual(branch === 'main' ? ['b', 'c'] : ['b', 'c', 'd']);
});

test('a pull after a force-push keeps the newer commits, and none that was dropped @slow', async () => {
  const { session, sh, elsewhere, published, pushed } = await pushedWithKey();
  await session.run('echo c > c; git add c; git commit -qm "Add c"; echo loose > loose');
  elsewhere('git switch -q feature; git rm -q key.pem; git commit -q --amend -m "Only b"; git push -qf');
  await session.update({ pull: true });
  expect(sh('git push -q; git status --short', session.cwd)).toBe('?? loose\n');
  expect([published(), pushed('feature')]).toEqual([
    ['b', 'c'],
    ['Only b', 'Add c'],
  ]);
});

test("one commit a turn pushes no file that the session's own force-push removed, nor one that a turn deleted @slow", async () => {
  const { session, published, pushed } = await pushedWithKey();
  await session.run('git rm -q key.pem; git commit -q --amend --no-edit; git push -qf');
  await session.turn({ c: 'c\n', 'other.pem': 'KEY\n' }, 'Add c');
  await session.run('rm other.pem');
  const { plan } = await session.landed({ mode: 'pr', history: 'turns' });
  expect([published(), pushed('feature').length]).toEqual([['b', 'c'], 2]);
  expect(plan.message).not.toContain('Add b');
});
