import { describe, expect, test } from 'vitest';
import { NEXT_GIT } from '../../../e2e/support/next-git';
import { numbered } from '../testing/project';
import { start } from '../testing/start';

const refused = (why) => ({ status: 'refused', reason: expect.stringContaining(why), forceable: true });

const KEPT = 'What came in by a pull, merge or rebase stays.';

/** The folder is on `main`. Someone else, in another worktree, has added a file to `base`. */
async function behindBase() {
  const p = await start({ mine: 'old\n', shared: numbered(9) });
  p.git('worktree', 'add', '-q', '-b', 'base', '../other');
  p.write({ '../other/theirs': 'theirs\n' });
  p.git('-C', '../other', 'add', '-A');
  p.git('-C', '../other', 'commit', '-qm', 'theirs');
  return p;
}

describe('a restore is refused unless forced', () => {
  test('back over a commit that someone else wrote', async () => {
    const p = await start({ mine: 'old\n' });
    const { pre } = await p.turn(() => p.commit({ mine: 'new\n' }));
    expect(await p.back(pre, { dryRun: true })).toMatchObject({ status: 'preview' });
    p.write({ theirs: 'theirs\n' });
    p.git('add', '-A');
    p.git('commit', '-qm', 'fix', '--author=Other <other@example.com>');
    expect(await p.back(pre)).toEqual(refused('changes to theirs that were committed here'));
  });

  test('over a branch switch, in the turn or since', async () => {
    const p = await behindBase();
    const earlier = await p.turn({ mine: 'new\n' });
    const turn = await p.turn(() => p.git('switch', '-qc', 'feature', 'base'));
    const before = p.disk();
    expect(await p.undo(turn)).toEqual(refused('branch switch, from main to feature'));
    expect(await p.undo(earlier, { dryRun: true })).toEqual(refused('branch switch'));
    expect(await p.back(earlier.post)).toEqual(refused('branch switch'));
    expect(p.disk()).toEqual(before);

    await p.undo(turn, { force: true });
    expect([p.read('theirs'), p.git('branch', '--show-current')]).toEqual([undefined, 'feature']);
    await p.oops();
    expect(p.disk()).toEqual(before);
  });

  test.each([
    ['rebase', '-q', 'base'],
    ['reset', '-q', '--hard', 'HEAD~'],
    ['commit', '-q', '--amend', '-m', 'other'],
  ])('to go back over a %s, though the turn can be undone', async (...command) => {
    const p = await behindBase();
    p.commit({ mine: 'committed\n' });
    const turn = await p.turn(() => {
      p.git(...command);
      p.write({ added: 'added\n' });
    });
    const theirs = p.read('theirs');
    expect(await p.back(turn.pre)).toEqual(refused('rewritten history'));
    await p.undo(turn);
    expect(['added', 'mine', 'theirs'].map((name) => p.read(name))).toEqual([undefined, 'committed\n', theirs]);
  });

  test.each([
    ['a fast-forward', ['pull', '-q', '.', 'base'], false],
    ['a rebase with no commit of its own', ['rebase', '-q', 'base'], false],
    ['a merge', ['merge', '-q', 'base'], true],
    ['an unfinished merge', ['merge', '--no-commit', 'base'], true],
  ])('to go back over %s, which an undo keeps', async (_, command, diverged) => {
    const p = await behindBase();
    if (diverged) p.commit({ other: 'other\n' });
    const turn = await p.turn(() => {
      p.git(...command);
      p.write({ mine: 'new\n' });
    });
    expect(await p.back(turn.pre)).toEqual(refused('changes to theirs that came in'));
    expect(await p.undo({ ...turn, file: 'theirs' })).toMatchObject({ changes: [] });
    expect(await p.undo(turn)).toMatchObject({ changes: [{ path: 'mine' }], notes: expect.arrayContaining([KEPT]) });
  });

  test('to go back past a merge between turns, though an earlier turn can be undone', async () => {
    const p = await behindBase();
    const turn = await p.turn({ mine: 'new\n' });
    p.git('merge', '-q', 'base');
    expect(await p.back(turn.pre)).toEqual(refused('came in'));
    await p.undo(turn);
    expect([p.read('mine'), p.read('theirs')]).toEqual(['old\n', 'theirs\n']);
  });

  test.each([
    ['a merge', []],
    ['an unfinished merge', ['--no-commit']],
  ])('to take back what %s put into files that were renamed here', async (_, flags) => {
    const p = await start({ 'old/a': numbered(9), mine: 'old\n' });
    p.git('config', 'merge.directoryRenames', 'true');
    p.git('switch', '-qc', 'base');
    p.commit({ 'old/a': numbered(9, { 5: 'theirs' }), 'old/added': 'theirs\n' });
    p.git('switch', '-q', 'main');
    p.move('old', 'new');
    p.commit();
    const turn = await p.turn(() => {
      p.git('merge', '-q', ...flags, 'base');
      p.write({ mine: 'new\n' });
    });
    expect(await p.back(turn.pre)).toEqual(refused('changes to new/a, new/added that came in'));
    expect(await p.undo(turn)).toMatchObject({ status: 'done', changes: [{ path: 'mine' }] });
  });

  test('to take back commits that were made in this folder, but on another branch', async () => {
    const p = await start({ a: 'old\n' });
    p.git('branch', 'feature');
    p.commit({ a: 'earlier\n' });
    p.git('switch', '-q', 'feature');
    const turn = await p.turn(() => p.git('merge', '-q', 'main'));
    expect(await p.back(turn.pre)).toEqual(refused('came in'));
    expect(await p.undo(turn)).toMatchObject({ changes: [] });

    p.git('switch', '-q', 'main');
    p.commit({ a: 'meanwhile\n' });
    p.git('switch', '-q', 'feature');
    p.git('merge', '-q', 'main');
    expect(await p.back(turn.post)).toEqual(refused('came in'));
  });

  test('to take back a commit that was made on this branch before the span', async () => {
    const p = await start({ a: 'old\n' });
    p.commit({ a: 'new\n' });
    p.git('branch', 'base');
    p.git('reset', '-q', '--hard', 'HEAD~');
    expect(await p.back((await p.turn(() => p.git('merge', '-q', 'base'))).pre)).toEqual(refused('came in'));
  });

  test('to take back a merge where reflogs are off', async () => {
    const p = await behindBase();
    p.git('config', 'core.logAllRefUpdates', 'false');
    if (NEXT_GIT) p.git('reflog', 'drop', '--all');
    else p.delete('.git/logs');
    const committed = await p.turn(() => p.commit({ mine: 'new\n' }));
    const merged = await p.turn(() => p.git('merge', '-q', 'base'));
    expect(await p.back(merged.pre)).toEqual(refused('came in'));
    expect(await p.undo(merged)).toMatchObject({ changes: [] });
    expect(await p.undo(committed)).toMatchObject({ status: 'done' });
  });
});

describe('a restore goes ahead', () => {
  test('over commits of the agent, which stay, even once another branch has them', async () => {
    const p = await start({ a: 'old\n' });
    const turn = await p.turn(() => p.commit({ a: 'new\n' }));
    p.git('branch', 'landed');
    const head = p.git('rev-parse', 'HEAD');
    expect((await p.undo(turn)).notes).toContainEqual(expect.stringContaining('Commits stay'));
    expect([p.read('a'), p.git('rev-parse', 'HEAD')]).toEqual(['old\n', head]);
  });

  test.each(['a branch', 'a detached HEAD'])('over commits that the turn made and replayed on %s', async (where) => {
    const p = await start({ a: 'old\n' });
    if (where !== 'a branch') p.git('switch', '-q', '--detach');
    const turn = await p.turn(() => {
      p.commit({ a: 'new\n' });
      p.git('rebase', '-q', '--signoff', 'HEAD~');
      p.commit({ b: 'new\n' });
    });
    expect(await p.undo(turn)).toMatchObject({ status: 'done' });
  });

  test('over a stash, which stays', async () => {
    const p = await start({ a: 'old\n' });
    p.write({ a: 'uncommitted\n' });
    const turn = await p.turn(() => p.git('stash', '-q'));
    expect((await p.undo(turn)).notes).toContain('The stash is not restored.');
    expect([p.read('a'), p.git('show', 'stash:a')]).toEqual(['uncommitted\n', 'uncommitted']);
  });

  test('after the branch was renamed', async () => {
    const p = await start({ a: 'old\n' });
    const turn = await p.turn({ a: 'new\n' });
    p.git('branch', '-m', 'renamed');
    expect(await p.undo(turn)).toMatchObject({ status: 'done' });
  });

  test('in a repository with no commit, and over its first', async () => {
    const p = await start();
    const turn = await p.turn(() => p.commit({ a: 'a\n' }));
    await p.undo(turn);
    expect(p.disk()).toEqual({});
  });

  test('in the middle of a conflicted merge, whose index stays unmerged', async () => {
    const p = await behindBase();
    p.write({ '../other/mine': 'theirs\n' });
    p.git('-C', '../other', 'commit', '-qam', 'clash');
    p.commit({ mine: 'ours\n' });
    expect(() => p.git('merge', 'base')).toThrow();
    const [before, index] = [p.disk(), p.git('ls-files', '--stage')];
    await p.undo(await p.turn({ mine: 'resolved\n' }));
    expect([p.disk(), p.git('ls-files', '--stage')]).toEqual([before, index]);
  });
});
