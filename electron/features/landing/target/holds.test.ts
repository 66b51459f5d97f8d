import { expect, test } from 'vitest';
import { shareEngine } from '../../../../e2e/support/world';
import { landingWorld, lines } from '../testing';

shareEngine();

async function landed() {
  const world = await landingWorld({ 'a.txt': lines(), other: 'other\n' });
  const session = await world.open();
  await session.turn({ 'a.txt': lines({ 1: 'one' }), scratch: 's\n' }, 'First');
  await session.landed();
  return { ...world, session };
}

test("a reverted landing lands again, with the user's word if somebody else reverted it", async () => {
  const { session, sh, colleague, tree } = await landed();
  sh('git revert --no-edit HEAD');
  const { plan } = await session.landed();
  expect([plan.message, plan.notes, tree()]).toEqual([
    'First',
    [expect.stringContaining('has reverted')],
    session.addAll(),
  ]);
  expect(await session.land()).toMatchObject({ status: 'nothing', plan: { leftOut: [] } });
  colleague('git revert --no-commit HEAD');
  expect(await session.land()).toMatchObject({ status: 'reverts' });
});

test.for([
  ['its message', 'git commit -q --amend -m Reworded', false],
  ['a file out', 'git rm -q scratch; git commit -q --amend -m Reworded', false],
  ['its own line', 'git rm -q scratch; sed -i 1s/.*/uno/ a.txt; git commit -qa --amend --no-edit', false],
  ['another file, after an update', 'echo amended > other; git rm -q scratch; git commit -qa --amend --no-edit', true],
])('an amend of %s leaves only the new work to land', async ([, amend, updates]) => {
  const { session, sh } = await landed();
  if (updates) await session.update();
  sh(amend);
  await session.turn({ b: 'b\n' }, 'Second');
  expect((await session.landed()).plan).toMatchObject({ message: 'Second', files: [{ path: 'b' }] });
});

test('an amend of the commit that the session started from is no conflict', async () => {
  const { open, commit, sh } = await landingWorld();
  commit({ other: 'one\n' });
  const session = await open();
  sh('echo two > other; git commit -qa --amend --no-edit');
  await session.turn({ b: 'b\n' });
  expect((await session.landed()).plan.files).toMatchObject([{ path: 'b' }]);
});

test.for(['git revert --no-edit HEAD', 'git reset -q --hard HEAD~'])(
  'the mark follows `%s`, and the return of the landing @slow',
  async (command) => {
    const { session, sh } = await landed();
    const isLost = () => expect.poll(async () => (await session.now()).landed.lost, { timeout: 30_000 });
    sh(`git tag before; ${command}`);
    await isLost().toBe(true);
    sh('git reset -q --hard before');
    await isLost().toBe(false);
  },
);

test('the mark says when only a part has landed, and follows a reset for a closed session on request @slow', async () => {
  const { open, api, sh } = await landingWorld();
  const session = await open();
  await session.turn({ b: 'b\n', c: 'c\n' });
  await session.landed({ only: ['b'] });
  expect((await session.now()).landed).toMatchObject({ partial: true, lost: false });
  await session.landed();
  await api.landing.finish({ sessionId: session.id });
  sh('git reset -q --hard HEAD~');
  await api.landing.judgeClosed();
  expect((await api.sessions.find({ key: session.id }))[0].landed).toMatchObject({ partial: false, lost: true });
});
