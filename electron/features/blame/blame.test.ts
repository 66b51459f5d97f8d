import { expect, test } from 'vitest';
import { firstUnlessFull } from '../../../e2e/support/depth';
import { shareEngine } from '../../../e2e/support/world';
import { writeFiles } from '../../../e2e/support/repository';
import { landingWorld, remoteWorld } from '../landing/testing';

shareEngine();

const block = (name) => `function ${name}() {\n  return '${name}';\n}\n`;
const FILES = { 'é.ts': block('old') };
/** By line: three old ones, turn 2's, the user's own, and turn 1's. */
const WRITERS = [0, 0, 0, 2, 2, 2, 0, 0, 0, 1, 1, 1];

async function written(start = landingWorld) {
  const world = await start(FILES);
  const session = await world.open();
  const file = (...names) => ({ 'é.ts': names.map(block).join('') });
  await session.turn(file('old', 'first'), 'Add first');
  writeFiles(session.cwd, file('old', 'mine', 'first'));
  await session.turn(file('old', 'second', 'mine', 'first'), 'Add second');
  const turnsIn = async (folder = world.repository, name = 'é.ts') => {
    const { origins, lines } = await world.api.blame.file({ file: `${folder}/${name}` });
    return lines.map((index) => origins[index ?? -1]?.turn ?? 0);
  };
  return { ...world, session, turnsIn };
}

test.for(firstUnlessFull(['squash', 'commits', 'merge']))(
  'lines are told before and after landing by %s, a rebase and expiry',
  async (mode) => {
    const { api, turnwise, session, turnsIn, sh, colleague, repository } = await written();
    expect(await turnsIn(session.cwd)).toEqual(WRITERS);
    await session.landed({ mode });
    await api.landing.finish({ sessionId: session.id });
    await api.snapshots.sweep({ discard: session.id });
    expect(await turnsIn()).toEqual(WRITERS);

    sh('git switch -q --detach $(git rev-list --max-parents=0 HEAD)');
    colleague("sed -i '1i // Licence' é.ts");
    sh('git rebase -q HEAD main; git mv é.ts new.ts; git commit -qm Move');
    colleague(`printf "${block('first')}" >> new.ts`);
    expect(await turnsIn(repository, 'new.ts')).toEqual([0, ...WRITERS, 0, 0, 0]);
    expect(await turnwise.json(['blame', 'new.ts:5'], repository)).toMatchObject({
      sessionId: session.id,
      turn: 2,
      agent: 'shell',
      prompt: 'Add second',
    });
    expect((await turnwise.run(['blame', 'new.ts:1'], repository)).stdout).toContain('unknown');
    expect(await turnwise.run(['blame', 'new.ts:99'], repository)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('only 16 lines'),
    });
  },
);

test("a squash is told by its content or its message in another clone, and a reviewer's lines are not the turn's @slow", async () => {
  const { session, turnsIn, elsewhere, repository } = await written(remoteWorld);
  await session.landed({ mode: 'pr' });
  const squashed = (edit, message) => {
    const commit = `git commit -qa ${message} --author 'R <r@example.com>'`;
    elsewhere(`git reset -q --hard origin/main; git merge -q --squash origin/${session.branch}; ${edit}; ${commit}`);
    return turnsIn(`${repository}-clone`);
  };
  expect(await squashed("printf '{\\n}\\n' >> é.ts", '-m Squashed')).toEqual([...WRITERS, 0, 0]);
  expect(await squashed("sed -i '5s/second/2nd/' é.ts", '-m Squashed')).toEqual(WRITERS.with(4, 0));
  const changeMore = "sed -i '5s/second/2nd/; 10s/first/1st/' é.ts";
  expect(await squashed(changeMore, '--no-edit')).toEqual(WRITERS.with(4, 0).with(9, 0));
  expect(await squashed(changeMore, '-m Other')).toEqual(WRITERS.map(() => 0));
});

test('a line that somebody else writes as an unmerged request did is of unknown origin @slow', async () => {
  const { session, turnsIn, sh, repository } = await written(remoteWorld);
  await session.landed({ mode: 'pr' });
  writeFiles(repository, { 'é.ts': block('old') + block('first') });
  expect(await turnsIn()).toEqual([0, 0, 0, 0, 0, 0]);
  sh("git commit -qam Same --author 'R <r@example.com>'");
  expect(await turnsIn()).toEqual([0, 0, 0, 0, 0, 0]);
});

test('a turn has not written what it merged or popped, nor a later line by hand that repeats its own', async () => {
  const { api, open, sh, repository } = await landingWorld({ a: 'a\n' });
  const session = await open();
  const turnsIn = async (file) => {
    const { origins, lines } = await api.blame.file({ file });
    return lines.map((index) => origins[index ?? -1]?.turn ?? 0);
  };
  sh('git switch -qc side; echo theirs > b; git add b; git commit -qm Side; git switch -q main');
  writeFiles(session.cwd, { a: 'a\nmine\n' });
  await session.run('git stash -q; git merge -q side');
  await session.run('git stash pop -q; echo end >> a');
  await session.landed({ includeOutside: true });
  sh("sed -i '1i end' a; git commit -qam 'By hand' --date='2099-01-01'");
  expect([await turnsIn(`${repository}/a`), await turnsIn(`${repository}/b`)]).toEqual([[0, 0, 0, 2], [0]]);
});

test('a turn that was inherited or brought over is told by the session in which it ran, even once that is deleted', async () => {
  const { api, open, sh, repository } = await landingWorld({ a: 'a\n' });
  const [source, other] = [await open({ name: 'Source' }), await open()];
  sh('git switch -qc side; echo theirs > b; git add b; git commit -qm Side; git switch -q main');
  await source.turn(() => void sh('git merge -q side; echo new >> a; git commit -qam New', source.cwd), 'Add new');
  const fork = await api.forks.create({ sessionId: source.id, turn: 1 });
  await other.restore({ kind: 'pick', turn: 1, from: fork.id });
  const origins = async (file) => (await api.blame.file({ file })).origins;
  const writer = { sessionId: source.id, sessionName: 'Source', turn: 1, agent: 'shell', prompt: 'Add new' };
  expect([await origins(`${fork.cwd}/a`), await origins(`${other.cwd}/a`)]).toMatchObject([[writer], [writer]]);
  await other.landed();
  expect(await origins(`${repository}/a`)).toMatchObject([writer]);
  for (const sessionId of [source.id, fork.id]) {
    await api.sessions.close({ sessionId });
    await api.sessions.delete({ sessionId, force: true });
  }
  expect(await origins(`${repository}/a`)).toMatchObject([{ ...writer, sessionId: null }]);
});
