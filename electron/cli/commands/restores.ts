import { Option, type Command } from 'commander';
import path from 'node:path';
import type { RestoreRequest } from '../../../shared/turns';
import { contains, currentFolder } from '../../base/paths';
import { ordinal, ordinals } from '../common/arguments';
import { print, say } from '../common/output';
import { table } from '../common/table';
import { sessionCalled, withSession, type GlobalOptions, type Target } from '../common/target';
import { runRestore, type RestoreFlags } from './restore/run';

interface UndoFlags extends RestoreFlags {
  file?: string;
  also?: number[];
  alsoOutside?: boolean;
}

export function addRestoreCommands(program: Command, global: GlobalOptions): void {
  const restoring = (name: string, description: string) =>
    program
      .command(name)
      .description(description)
      .option('--dry-run', 'only show the files that would change')
      .option('--force', 'go on across a branch switch, rewritten history or pulled changes, or delete an only copy');

  /** A restore that keeps later work, and so can conflict with it. */
  const merging = (name: string, description: string) =>
    restoring(name, description)
      .option('--check', 'only run the checks on the result; exit 1 if one that passes now would fail')
      .addOption(
        new Option('--keep-later', 'in a conflict, keep the later work').conflicts(['withDependents', 'resolve']),
      )
      .addOption(
        new Option('--with-dependents', 'in a conflict, take out the later lines in the way').conflicts('resolve'),
      )
      .option('--resolve [agent]', "have a read-only agent settle the conflicts (default: the session's own)")
      .addOption(
        new Option('--ask-again', "like --resolve, but never reuse the agent's last answer")
          .implies({ resolve: true })
          .conflicts(['keepLater', 'withDependents']),
      );

  const restore = (flags: RestoreFlags, request: (target: Target) => Promise<RestoreRequest>) =>
    withSession(global, async (target) => runRestore(global, target, await request(target), flags));

  merging('undo', 'remove one turn, and keep everything since')
    .argument('<turn>', "the turn's number", ordinal)
    .option('--file <path>', "remove only the turn's change to this file")
    .option('--also <turns>', 'later turns to remove with it, such as 10,11', ordinals)
    .option('--also-outside', 'remove with it what builds on it and is no turn, such as your own edits')
    .action((turn: number, { file, also, alsoOutside, ...flags }: UndoFlags) =>
      restore(flags, async (target) => ({
        kind: 'undo',
        turn,
        also,
        outside: alsoOutside,
        file: file && (await fromRoot(target, turn, file)),
      })),
    );

  merging('redo', 'put an undone turn back, and keep everything since')
    .argument('<turn>', "the turn's number", ordinal)
    .action((turn: number, flags: RestoreFlags) => restore(flags, async () => ({ kind: 'redo', turn })));

  merging('pick', 'bring a turn over from another session of the project')
    .argument('<turn>', "the turn's number there", ordinal)
    .requiredOption('--from <id|name>', 'the session that has it')
    .action((turn: number, { from, ...flags }: RestoreFlags & { from: string }) =>
      restore(flags, async ({ api }) => ({ kind: 'pick', turn, from: (await sessionCalled(api, from)).id })),
    );

  restoring('back', 'make the folder equal the end of a turn')
    .argument('<turn>', "the turn's number", ordinal)
    .option('--before', 'its start instead')
    .action((turn: number, { before = false, ...flags }: RestoreFlags & { before?: boolean }) =>
      restore(flags, async () => ({ kind: 'back', turn, before })),
    );

  merging('oops', 'reverse the last restore, and keep the work done since')
    .argument('[restore]', 'an earlier restore, by its number in `turnwise restores`', ordinal)
    .action((n: number | undefined, flags: RestoreFlags) => restore(flags, async () => ({ kind: 'oops', restore: n })));

  program
    .command('restores')
    .description("list a session's restores")
    .action(async () => {
      const restores = await withSession(global, ({ api, sessionId }) => api.snapshots.restores({ sessionId }));
      const rows = restores.map(({ n, at, files, title, reversed }) => [
        String(n),
        new Date(at).toLocaleString(),
        String(files.length),
        reversed ? `${title} (reversed)` : title,
      ]);
      if (rows.length === 0) say('This session has no restores.');
      print(global, restores, rows.length ? table(['RESTORE', 'TIME', 'FILES', 'WHAT'], rows) : '');
    });
}

/** Takes a path from the current folder, like git, or from the session's root, as `list` prints it. */
async function fromRoot({ api, session, sessionId }: Target, n: number, given: string) {
  const [fromHere, fromTop] = [currentFolder() || session.cwd, session.cwd].map((base) => {
    const file = path.resolve(base, given);
    return (contains(session.cwd, file) ? path.relative(session.cwd, file) : file).replaceAll(path.sep, '/');
  });
  const changed = (await api.turns.list({ sessionId })).find((turn) => turn.n === n)?.files ?? [];
  return [fromHere, fromTop].find((file) => file && changed.includes(file)) ?? given;
}
