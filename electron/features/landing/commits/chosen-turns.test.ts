import { expect, test } from 'vitest';
import { git } from '../../../../e2e/support/repository';
import { shareEngine } from '../../../../e2e/support/world';
import { lines, remoteWorld } from '../testing';

shareEngine();

const KEEP_BOTH = `grep -v '^[<=>]' a.txt > both; mv both a.txt; git add a.txt`;

/** Turn 1 is pushed, turn 2 is not, and somebody has changed turn 1's line on `branch`. */
async function disputed(branch: string) {
  const { open, elsewhere, remote, sh } = await remoteWorld();
  const session = await open({ branch: 'feature' });
  await session.turn({ 'a.txt': lines({ 1: 'mine' }) });
  await session.turn({ private: 'SECRET\n' });
  await session.landed({ mode: 'pr', turns: [1] });
  elsewhere(`git switch -q ${branch}; sed -i.old '1s/.*/theirs/' a.txt; git commit -qam Other; git push -q`);
  return {
    session,
    byHand: (commands: string) => sh(commands, session.cwd),
    refusal: async (request) => (await session.land({ mode: 'pr', ...request })).reason,
    pushedWith: async (turns: number[]) => {
      await session.landed({ mode: 'pr', turns });
      sh('git push -q', session.cwd);
      expect(git(remote, 'log', '--patch', '-m', 'feature')).not.toContain('SECRET');
      return `${git(remote, 'show', 'feature:a.txt')}\n`;
    },
  };
}

test('a turn lands as its conflict with a pull was resolved, without other edits by hand @slow', async () => {
  const { session, byHand, pushedWith } = await disputed('feature');
  await session.run(`sed -i.old '1s/.*/again/' a.txt; rm a.txt.old; git commit -qam Again`);
  await session.update({ pull: true, markers: true });
  byHand(`${KEEP_BOTH}; git commit -q --no-edit; echo SECRET >> a.txt`);
  await session.turn({ more: 'more\n' });
  expect(await pushedWith([3, 4])).toBe(lines({ 1: 'again\ntheirs' }));
  expect(byHand('git status --short')).toBe(' M a.txt\n?? private\n');
});

test('a conflict with the base that was resolved by hand goes along with a later turn @slow', async () => {
  const { session, byHand, refusal, pushedWith } = await disputed('main');
  await session.update({ remoteBase: true, markers: true });
  await session.turn({ more: 'more\n' });
  byHand(`${KEEP_BOTH}; git commit -q --no-edit; echo SECRET >> a.txt`);
  await session.turn({ last: 'last\n' });
  expect(await refusal({ only: ['more'] })).toContain('Choose a.txt too');
  expect(await pushedWith([3])).toBe(lines({ 1: 'mine\ntheirs' }));
  expect(await pushedWith([4])).toBe(lines({ 1: 'mine\ntheirs' }));
});

test('a turn that resolved a conflict with the base lands, and later ones need it @slow', async () => {
  const { session, refusal, pushedWith } = await disputed('main');
  await session.update({ remoteBase: true, markers: true });
  await session.run(KEEP_BOTH);
  await session.turn({ more: 'more\n' });
  expect(await refusal({ turns: [4] })).toContain('Turn 4 cannot land without turn 3');
  expect(await pushedWith([3])).toBe(lines({ 1: 'mine\ntheirs' }));
  expect(await pushedWith([4])).toBe(lines({ 1: 'mine\ntheirs' }));
});

test('a resolution publishes no turn that was not chosen @slow', async () => {
  const { session, refusal, pushedWith } = await disputed('feature');
  await session.turn({ 'a.txt': lines({ 1: 'SECRET' }) });
  await session.update({ pull: true, markers: true });
  await session.run(KEEP_BOTH);
  await session.turn({ more: 'more\n' });
  expect(await refusal({ turns: [4] })).toContain('Turn 4 cannot land without turn 3');
  expect(await pushedWith([5])).toBe(lines({ 1: 'theirs' }));
});
