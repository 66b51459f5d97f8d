import fc from 'fast-check';
import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { runCount } from '../../../e2e/support/depth';
import { git, readFiles, writeFiles } from '../../../e2e/support/repository';
import { landingWorld } from '../../features/landing/testing';

const SEED = Number(process.env.TURNWISE_SEED ?? 1);
const RUNS = Number(process.env.TURNWISE_RUNS ?? runCount(1, 3));
const RULES = ['out/\n.env\n', 'out/\n.env\ngen/\n', '.env\nsrc/\n'];

const file = fc.constantFrom('a', 'b', 'src/c', 'gen/d', 'out/e', 'src/out/f', '.env');
const work = fc.record({
  kind: fc.constantFrom('turn', 'turn', 'edit', 'edit', 'delete', 'commit', 'undo', 'rules', 'land', 'others'),
  file,
  rules: fc.constantFrom(...RULES),
});
/** Some work, then the session is left in one way, things happen to its branch, and its time runs out. */
const life = fc.record({
  works: fc.array(work, { minLength: 3, maxLength: 5 }),
  leave: fc.constantFrom('remove', 'remove', 'remove', 'close', 'close and delete', 'close and clean', 'delete'),
  isDue: fc.constantFrom(true, true, false),
  landsAfter: fc.constantFrom(false, false, true),
  branch: fc.constantFrom('stays', 'deleted', 'reset', 'pruned'),
});
const runs = fc.sample(fc.array(life, { minLength: 3, maxLength: 3 }), { seed: SEED, numRuns: RUNS });

test.for(runs.map((lives, run) => ({ lives, run })))(
  `nothing that was written is lost through removal, expiry and resume (seed ${SEED}, run $run)`,
  async ({ lives }) => {
    const { api, repository, open, commit } = await landingWorld({ '.gitignore': RULES[0], a: 'start\n' });
    await api.settings.update({ retentionDays: 0 });
    let session = await open();
    let clock = 0;
    const untracked = (...flags) =>
      git(session.cwd, 'ls-files', '--others', '--exclude-standard', ...flags)
        .split('\n')
        .filter(Boolean);
    const actions = {
      turn: ({ file }) => session.turn({ [file]: `by the agent ${clock++}\n` }),
      edit: ({ file }) => writeFiles(session.cwd, { [file]: `by hand ${clock++}\n` }),
      delete: ({ file }) => session.turn(() => rmSync(path.join(session.cwd, file), { force: true })),
      rules: ({ rules }) => session.turn({ '.gitignore': rules }),
      async land() {
        const outcome = await session.land({ mode: 'squash' }).then(() => 'answered', String);
        expect(outcome).toMatch(/answered|[Rr]esume|gone/);
      },
      others: () => commit({ [`theirs-${clock++}`]: 'theirs\n' }),
      commit() {
        git(session.cwd, 'add', '--all');
        git(session.cwd, 'commit', '--allow-empty', '--message=By the agent');
      },
      async undo() {
        const turn = (await session.turns()).findLast(({ undone }) => !undone);
        const others = () => Object.entries(readFiles(session.cwd)).filter(([name]) => !turn?.files.includes(name));
        const before = others();
        if (turn) await session.restore({ kind: 'undo', turn: turn.n });
        expect(others()).toEqual(before);
      },
    };

    for (const [index, { works, leave, landsAfter, isDue, branch: fate }] of lives.entries()) {
      for (const one of works) await actions[one.kind](one);
      const { cwd } = session;
      const written = readFiles(cwd);
      const where = `life ${index} of ${JSON.stringify(lives)}`;

      // What the user deletes while no snapshot may read it is the only thing that may go.
      if (leave.endsWith('delete')) for (const name of untracked('--ignored')) delete written[name];
      if (leave === 'delete') await session.turn({});
      else await api.sessions.close({ ...session, removeWorktree: leave === 'remove', force: true });
      if (leave.endsWith('delete')) rmSync(cwd, { recursive: true });
      if (leave === 'close and clean')
        for (const name of untracked()) if (name !== '.gitignore') rmSync(path.join(cwd, name));
      await api.sessions.close({ ...session, removeWorktree: !existsSync(cwd) });
      await api.sessions.pin({ ...session, pinned: !isDue });

      if (landsAfter) await actions.land();
      const { branch } = await session.now();
      const hasOnlyBranch = !existsSync(cwd) && git(repository, 'branch', '--list', branch) !== '';
      if (hasOnlyBranch && fate === 'reset')
        git(repository, 'branch', '--force', branch, git(repository, 'merge-base', 'main', branch));
      else if (hasOnlyBranch && fate !== 'stays') git(repository, 'branch', '-D', branch);
      if (fate === 'pruned') {
        git(repository, 'reflog', 'expire', '--expire=now', '--all');
        git(repository, 'prune', '--expire=now');
      }

      const { expired, kept } = await api.snapshots.sweep({});
      expect(kept.map(({ problem }) => problem).filter(Boolean), where).toEqual([]);
      const gone = expired.includes(session.id);
      // Nor is a session kept back for nothing.
      const isHeld = leave === 'close' || (leave === 'remove' && fate === 'stays');
      const own = kept.find(({ id }) => id === session.id);
      expect((isHeld && own?.unheld) || [], where).toEqual([]);

      if (!gone) await api.sessions.resume(session);
      const present = existsSync(cwd) ? readFiles(cwd) : {};
      const isWhole = !gone && leave !== 'close and clean';
      expect(isWhole ? present : written, where).toEqual(written);
      const { kept: left } = await api.snapshots.sweep({ dryRun: true });
      const aside = left.flatMap(({ folder }) => (existsSync(folder) ? Object.values(readFiles(folder)) : []));
      const history = git(repository, 'log', '--branches', '--patch', '--root').split('\n');
      const survives = ([name, text]) =>
        present[name] === text || aside.includes(text) || history.includes(`+${text.trim()}`);
      const lost = Object.entries(written).filter((entry) => entry[0] !== '.gitignore' && !survives(entry));
      expect(lost, where).toEqual([]);
      if (gone) session = await open();
    }
  },
);
