import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { git, readFiles, writeFiles } from '../../../e2e/support/repository';
import { script } from '../../../e2e/support/script';
import { defaultWorld, startWorld } from '../../../e2e/support/world';
import type { NewSession } from '../../../shared/new-session';
import type { LandRequest, UpdateRequest } from '../../../shared/landing';

/** Twenty numbered lines, some of them replaced. */
export const lines = (replaced: Record<number, string> = {}) =>
  Array.from({ length: 20 }, (_, index) => `${replaced[index + 1] ?? `line ${index + 1}`}\n`).join('');

/** Starts a hook that is to pass over the refs of the temporary repository in which the commits are made. */
export const ONLY_REAL_REFS = 'git rev-parse --git-dir | grep -q turnwise-landing && exit 0';

/** A world whose user has an identity, with short ways to land and to look at the result. */
export async function landingWorld(files: Record<string, string> = { 'a.txt': lines() }, turnwise = defaultWorld()) {
  writeFiles(turnwise.home, { '.gitconfig': '[user]\nname = Shop Owner\nemail = owner@example.com\n' });
  const world = await startWorld(files, turnwise);
  const { repository, api } = world;
  const sh = (commands: string, cwd = repository, env = {}) =>
    execFileSync('sh', ['-ec', commands], {
      cwd,
      env: { ...turnwise.env, GIT_EDITOR: 'true', ...env },
      encoding: 'utf8',
      stdio: 'pipe',
    });
  return {
    ...world,
    sh,
    /** Runs commands in the main checkout, and commits what they did under another name. */
    colleague: (commands: string, subject = 'Fix') =>
      sh(`${commands}\ngit add --all; git commit -qm '${subject}'`, repository, {
        GIT_AUTHOR_NAME: 'Colleague',
        GIT_COMMITTER_NAME: 'Colleague',
      }),
    open: async (options?: Partial<NewSession>) => {
      const session = await world.open(options);
      const { sessionId, cwd } = session;
      const land = (request?: Partial<LandRequest>) => api.landing.land({ sessionId, ...request });
      return {
        ...session,
        land,
        /** A turn that runs shell commands. */
        run: (commands: string) => session.turn(() => void sh(commands, cwd)),
        async plan(request?: Partial<LandRequest>) {
          const result = await land({ ...request, dryRun: true });
          if (!('plan' in result) || !result.plan) throw new Error(`There is no plan: ${JSON.stringify(result)}`);
          return result.plan;
        },
        async landed(request?: Partial<LandRequest>) {
          const result = await land(request);
          if (result.status !== 'done') throw new Error(`It did not land: ${JSON.stringify(result)}`);
          return result;
        },
        async undo(turn: number, file?: string) {
          expect(await session.restore({ kind: 'undo', turn, file })).toMatchObject({ status: 'done' });
        },
        update: (request?: Partial<UpdateRequest>) => api.landing.update({ sessionId, ...request }),
        undoLanding: () => api.landing.undo({ sessionId }),
        /** What the user's own `git add --all` gives, in a worktree whose index is then put back. */
        addAll() {
          const index = git(cwd, 'rev-parse', '--path-format=absolute', '--git-path', 'index');
          // With a later time, the index would pass an edit of the same size and second as no change.
          cpSync(index, `${index}.kept`, { preserveTimestamps: true });
          git(cwd, 'add', '--all');
          const tree = git(cwd, 'write-tree');
          cpSync(`${index}.kept`, index, { preserveTimestamps: true });
          return tree;
        },
      };
    },
    commit: (changed: Record<string, string>, message = 'Work of others', cwd = repository) => {
      writeFiles(cwd, changed);
      git(cwd, 'add', '--all');
      git(cwd, 'commit', '--no-verify', '--message', message);
    },
    subjects: (ref = 'main') =>
      git(repository, 'log', '--topo-order', '--reverse', '--format=%s', ref).split('\n').slice(1),
    history: (ref = 'main') => git(repository, 'log', '--patch', '--format=%s', ref),
    tree: (ref = 'main') => git(repository, 'rev-parse', `${ref}^{tree}`),
    hook: (name: string, body: string) => script(path.join(repository, '.git/hooks', name), body),
    /** All that a failure must leave as it was. */
    everything: (...sessions: { cwd: string }[]) => ({
      refs: git(repository, 'for-each-ref'),
      worktrees: git(repository, 'worktree', 'list', '--porcelain'),
      checkouts: [repository, ...sessions.map(({ cwd }) => cwd)].map((cwd) => ({
        files: readFiles(cwd),
        index: git(cwd, 'ls-files', '--stage', '-v'),
      })),
    }),
    read: (file: string, cwd = repository) => readFileSync(path.join(cwd, file), 'utf8'),
  };
}

/** The same with a bare `origin`, and a second clone in which somebody else works. */
export async function remoteWorld(files?: Record<string, string>, turnwise = defaultWorld()) {
  const world = await landingWorld(files, turnwise);
  const { repository, sh } = world;
  const [remote, clone] = [`${repository}-remote.git`, `${repository}-clone`];
  git(repository, 'clone', '--quiet', '--bare', '.', remote);
  git(repository, 'remote', 'add', 'origin', remote);
  git(repository, 'push', '--set-upstream', 'origin', 'main');
  git(repository, 'clone', '--quiet', remote, clone);
  return {
    ...world,
    remote,
    elsewhere: (commands: string) => sh(`git fetch -q\n${commands}`, clone, { GIT_AUTHOR_NAME: 'Reviewer' }),
    /** The subjects of a pushed branch's commits, oldest first. */
    pushed: (branch: string) =>
      git(remote, 'log', '--topo-order', '--reverse', '--format=%s', `main..${branch}`).split('\n'),
  };
}
