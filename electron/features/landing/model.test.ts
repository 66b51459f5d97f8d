import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runCount } from '../../../e2e/support/depth';
import { writeFiles } from '../../../e2e/support/repository';
import { shareEngine } from '../../../e2e/support/world';
import { landingWorld, lines } from './testing';

shareEngine();

const line = fc.constantFrom(1, 5);
const action = fc.oneof(
  { weight: 4, arbitrary: fc.record({ kind: fc.constantFrom('turn', 'turn', 'committed turn', 'edit'), line }) },
  { weight: 3, arbitrary: fc.record({ kind: fc.constantFrom('squash', 'merge', 'commits'), line }) },
  { weight: 4, arbitrary: fc.record({ kind: fc.constantFrom('others', 'update', 'undo', 'undo landing'), line }) },
);
const runs = fc.sample(fc.array(action, { minLength: 16, maxLength: 16 }), { seed: 4, numRuns: runCount(1, 3) });

// The session edits the first ten lines and other people the last, so no conflict is ever real.
test.for(runs.map((actions, run) => ({ actions, run })))(
  'whatever came before, a landing gives the worktree merged with the base (run $run)',
  async ({ actions }) => {
    const { repository, open, commit, read } = await landingWorld();
    const session = await open();
    const linesIn = (cwd: string) => read('a.txt', cwd).split('\n');
    const edited = (cwd: string, n: number, text: string) => ({
      'a.txt': linesIn(cwd)
        .with(n - 1, text)
        .join('\n'),
    });
    const succeeded = expect.stringMatching(/done|nothing/);
    const seen = [];
    const wanted = [];
    let theirs = lines().split('\n').slice(10);

    for (const [index, { kind, line }] of [...actions, { kind: 'commits' as const, line: 1 }].entries()) {
      const mine = edited(session.cwd, line, `mine ${index}`);
      if (kind === 'turn') await session.turn(mine);
      else if (kind === 'committed turn') await session.turn(() => commit(mine, 'By the agent', session.cwd));
      else if (kind === 'edit') writeFiles(session.cwd, mine);
      else if (kind === 'undo landing') await session.undoLanding();
      else if (kind === 'undo') {
        const last = (await session.turns()).findLast(({ undone }) => !undone);
        if (last) await session.restore({ kind: 'undo', turn: last.n });
      } else if (kind === 'others') {
        commit(edited(repository, 20, `theirs ${index}`));
        theirs = linesIn(repository).slice(10);
      } else {
        const expected = [...linesIn(session.cwd).slice(0, 10), ...theirs];
        const { status } = await (kind === 'update' ? session.update() : session.land({ mode: kind }));
        const result = linesIn(kind === 'update' ? session.cwd : repository);
        seen.push({ index, status, result });
        wanted.push({ index, status: succeeded, result: expected });
      }
    }
    expect(seen).toEqual(wanted);
  },
);
