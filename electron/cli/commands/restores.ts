import type { Command } from 'commander';
import path from 'node:path';
import type { FileChange } from '../../../shared/snapshots';
import type { RestoreRequest, RestoreResult } from '../../../shared/turns';
import { count } from '../../../shared/words';
import { contains, currentFolder } from '../../base/paths';
import { Refusal } from '../../base/refusal';
import { ordinal, ordinals } from '../common/arguments';
import { listEntry, print, say } from '../common/output';
import { table } from '../common/table';
import { withSession, type GlobalOptions, type Target } from '../common/target';

interface RestoreFlags {
  dryRun?: boolean;
  force?: boolean;
}

const ACTIONS: Record<FileChange['status'], string> = {
  added: 'create',
  deleted: 'delete',
  modified: 'change',
  renamed: 'rename',
};

export function addRestoreCommands(program: Command, global: GlobalOptions): void {
  const restoring = (name: string, description: string) =>
    program
      .command(name)
      .description(description)
      .option('--dry-run', 'only show the files that would change')
      .option('--force', 'go on across a branch switch, rewritten history or pulled changes, or delete an only copy');

  const restore = ({ dryRun, force }: RestoreFlags, request: (target: Target) => Promise<RestoreRequest>) =>
    withSession(global, async (target) => {
      const { api, sessionId } = target;
      const wanted = await request(target);
      report(global, wanted, await api.snapshots.restore({ sessionId, request: wanted, dryRun, force }));
    });

  restoring('undo', 'remove one turn, and keep everything since')
    .argument('<turn>', "the turn's number", ordinal)
    .option('--file <path>', "remove only the turn's change to this file")
    .option('--also <turns>', 'later turns to remove with it, such as 10,11', ordinals)
    .action((turn: number, { file, also, ...flags }: RestoreFlags & { file?: string; also?: number[] }) =>
      restore(flags, async (target) => ({
        kind: 'undo',
        turn,
        also,
        file: file && (await fromRoot(target, turn, file)),
      })),
    );

  restoring('redo', 'put an undone turn back, and keep everything since')
    .argument('<turn>', "the turn's number", ordinal)
    .action((turn: number, flags: RestoreFlags) => restore(flags, async () => ({ kind: 'redo', turn })));

  restoring('back', 'make the folder equal the end of a turn')
    .argument('<turn>', "the turn's number", ordinal)
    .option('--before', 'its start instead')
    .action((turn: number, { before = false, ...flags }: RestoreFlags & { before?: boolean }) =>
      restore(flags, async () => ({ kind: 'back', turn, before })),
    );

  restoring('oops', 'reverse the last restore, and keep the work done since')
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

function report(global: GlobalOptions, request: RestoreRequest, result: RestoreResult) {
  if (result.status === 'refused' || result.status === 'conflict') {
    print(global, result);
    throw new Refusal(result.status === 'refused' ? refusal(result) : conflict(request, result));
  }
  const { status, changes, notes, restore } = result;
  const lines = changes.map((change) =>
    listEntry(`${ACTIONS[change.status]}  ${change.oldPath ? `${change.oldPath} -> ` : ''}${change.path}`),
  );
  print(global, result, lines.join('\n'));
  if (changes.length === 0) say('Nothing to change: the files are already that way.');
  else if (status === 'preview') say(`This would touch ${count(changes.length, 'file')}. Nothing was changed.`);
  else say(`${restore?.title}: ${count(changes.length, 'file')}. \`turnwise oops\` reverses this.`);
  notes.forEach(say);
}

const refusal = ({ reason, forceable }: { reason: string; forceable: boolean }) =>
  forceable ? `${reason} Add --force to do it anyway.` : reason;

function conflict(request: RestoreRequest, { files, turns }: { files: string[]; turns: number[] }) {
  const later = turns.filter((n) => request.kind !== 'undo' || !request.also?.includes(n));
  const by = later.length > 0 ? `by ${later.map((n) => `turn ${n}`).join(', ')}` : 'outside any turn';
  const also = request.kind === 'undo' && later.length > 0 && [...(request.also ?? []), ...later].join();
  return [
    'Nothing was changed, because later work conflicts in:',
    ...files.map((file) => `  ${listEntry(file)}`),
    `That work was done ${by}. ${also ? `Add --also ${also} to undo it too, or choose` : 'Choose'} sides in the review desk.`,
  ].join('\n');
}
