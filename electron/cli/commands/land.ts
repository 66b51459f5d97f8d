import { Option, type Command } from 'commander';
import path from 'node:path';
import type { Api } from '../../../shared/contract';
import type { LandingMode } from '../../../shared/landing';
import type { TurnKey } from '../../../shared/turns';
import { count } from '../../../shared/words';
import { contains, currentFolder } from '../../base/paths';
import { Refusal } from '../../base/refusal';
import { turnKeys, repeated } from '../common/arguments';
import { reportClosing } from '../common/closing-report';
import { causeOf, fileLines, listed, refuse, reportLanding } from '../common/landing-report';
import { print, printable, say } from '../common/output';
import { table } from '../common/table';
import { withSession, type GlobalOptions, type Target } from '../common/target';

const MODES: Record<LandingMode, string> = {
  squash: 'as one commit (the default)',
  merge: 'as one commit a turn, joined by a merge commit',
  commits: 'as one commit a turn',
  pr: 'push it with its own commits, and open a pull request; takes --squash or --commits too',
};
const modes = Object.keys(MODES) as LandingMode[];

interface LandFlags extends Partial<Record<LandingMode, boolean>> {
  message?: string;
  into?: string;
  allowRevert?: boolean;
  allowUnignored?: boolean;
  includeOutside?: boolean;
  includeUncommitted?: boolean;
  only?: string[];
  turns?: TurnKey[];
  write?: boolean;
  close?: boolean;
  undo?: boolean;
  dryRun?: boolean;
}

interface UpdateFlags {
  pull?: boolean;
  from?: string;
  markers?: boolean;
  ask?: boolean;
  dryRun?: boolean;
}

export function addLandingCommands(program: Command, global: GlobalOptions): void {
  const land = program.command('land').description("bring a session's work into its base branch");
  for (const mode of modes) {
    const goesWith = (other: LandingMode) => [mode, other].includes('pr') && ![mode, other].includes('merge');
    land.addOption(
      new Option(`--${mode}`, MODES[mode]).conflicts(modes.filter((one) => one !== mode && !goesWith(one))),
    );
  }
  land
    .option('-m, --message <text>', 'the message (default: drafted from the prompts)')
    .addOption(new Option('--write', 'have a read-only agent write the messages').conflicts('message'))
    .option('--only <path>', 'only this file or folder; may be repeated', repeated)
    .option('--turns <list>', 'only these turns, as in 1,3, or r2 for the one that restore 2 brought over', turnKeys)
    .addOption(
      new Option('--close', 'then close the session, and remove its worktree and landed branch').conflicts('pr'),
    )
    .option('--into <branch>', 'a local branch other than the base')
    .option('--allow-revert', 'land even if that takes back work that the base has from elsewhere')
    .option('--allow-unignored', 'land even content that was only in ignored files, such as a key')
    .option('--include-outside', 'also land or push commits that the base has dropped or has not pushed')
    .option('--include-uncommitted', 'also land what was uncommitted in your checkout before the session began')
    .addOption(
      new Option('--undo', 'take back the last local landing').conflicts([
        ...modes,
        'message',
        'into',
        'allowRevert',
        'allowUnignored',
        'includeOutside',
        'includeUncommitted',
        'only',
        'turns',
        'write',
        'close',
      ]),
    )
    .option('--dry-run', 'only show the files, the commits and any conflicts')
    .action((flags: LandFlags) =>
      withSession(global, (target) =>
        flags.undo ? undoLanding(global, target, flags.dryRun) : landSession(global, target, flags),
      ),
    );

  const updating = program.command('update').description("merge the base branch into a session's worktree");
  const pulling = program
    .command('pull')
    .description("bring others' commits on a session's pushed branch into its worktree");
  updating.option('--from <branch>', 'a branch other than the base');
  for (const command of [updating, pulling]) {
    command
      .option('--markers', 'go on despite conflicts, and leave them marked in the files')
      .option('--ask', 'the same, and queue a prompt that asks the agent to resolve them')
      .option('--dry-run', 'only show the files and any conflicts')
      .action((flags: UpdateFlags) =>
        withSession(global, (target) => update(global, target, { ...flags, pull: command === pulling })),
      );
  }

  program
    .command('landings')
    .description("list a session's landings")
    .action(async () => {
      const landings = await withSession(global, ({ api, sessionId }) => api.landing.list({ sessionId }));
      const rows = landings.map(({ n, at, mode, branch, head, subject, undone }) => [
        String(n),
        new Date(at).toLocaleString(),
        mode,
        branch,
        head.slice(0, 7),
        undone ? `${subject} (undone)` : subject,
      ]);
      if (rows.length === 0) say('This session has not landed.');
      print(global, landings, rows.length ? table(['LANDING', 'TIME', 'HOW', 'INTO', 'COMMIT', 'SUBJECT'], rows) : '');
    });
}

/** A path is read from the current folder if that is in the session's, and else from the top of the worktree. */
function inSession(cwd: string, given: string) {
  const here = currentFolder();
  const whole = path.resolve(here && contains(cwd, here) ? here : cwd, given);
  if (!contains(cwd, whole)) throw new Refusal(`${given} is not in the session's folder.`);
  return path.relative(cwd, whole).replaceAll(path.sep, '/');
}

async function landSession(global: GlobalOptions, target: Target, flags: LandFlags) {
  const { api, session, sessionId } = target;
  const { message, into, allowRevert, allowUnignored, includeOutside, includeUncommitted, turns, dryRun } = flags;
  const mode = flags.pr ? 'pr' : modes.find((one) => flags[one]);
  if (mode === 'commits' && message !== undefined)
    throw new Refusal('With --commits each turn has its own message, so --message cannot be used.');
  const history = flags.squash ? 'squash' : flags.commits ? 'turns' : 'keep';
  const only = flags.only?.map((given) => inSession(session.cwd, given));
  let request: Parameters<Api['landing']['land']>[0] = {
    sessionId,
    mode,
    history,
    message,
    into,
    allowRevert,
    allowUnignored,
    includeOutside,
    includeUncommitted,
    only,
    turns,
    dryRun,
  };
  if (flags.write) {
    const written = await api.landing.write(request);
    request = { ...request, ...written, request: written.request ?? undefined };
  }

  const result = await api.landing.land(request);
  if (result.status === 'nothing' && result.plan.request && result.plan.push?.again && !dryRun) {
    const { opened, url, note } = await api.landing.openRequest(request);
    print(global, result, printable(url ?? ''));
    return say(
      opened ? 'All of the work was pushed before. Its pull request is open now.' : `Nothing new was pushed. ${note}`,
    );
  }
  reportLanding(global, result);
  if (flags.write && dryRun) {
    const texts = request.request ? [request.request.title, request.request.body] : [request.message];
    say(['The agent wrote:', ...texts, ...Object.values(request.messages ?? {})].join('\n\n'));
  }
  if (flags.close && !dryRun) await reportClosing(target, await api.landing.finish({ sessionId }), true);
}

async function undoLanding(global: GlobalOptions, { api, sessionId }: Target, dryRun?: boolean) {
  const result = await api.landing.undo({ sessionId, dryRun });
  if (result.status === 'refused') refuse(global, result, causeOf(result));
  const { branch, subject } = result.landing;
  const what = `“${subject}” off ${branch}${result.how === 'revert' ? ' with a revert commit' : ''}`;
  print(global, result, fileLines(result.files));
  say(dryRun ? `This would take ${what}. Nothing was changed.` : `Took ${what}. The session can land again.`);
}

async function update(
  global: GlobalOptions,
  { api, sessionId }: Target,
  { from, pull, markers, ask, dryRun }: UpdateFlags,
) {
  const result = await api.landing.update({ sessionId, from, pull, markers: markers || ask, dryRun });
  if (result.status === 'refused') refuse(global, result, causeOf(result));
  const { status, files, conflicts } = result;
  if (status === 'conflict') {
    const advice = result.noMarkers
      ? `${result.noMarkers} The app can settle the conflicts without markers.`
      : 'Add --markers to bring the conflicts into the files, or --ask to have the agent resolve them too.';
    refuse(global, result, listed(`Nothing was changed, because ${result.from} conflicts in:`, conflicts, advice));
  }
  print(global, result, fileLines(files));
  if (status === 'nothing') say(`The session already has all of ${result.from}.`);
  if (status === 'preview') say(`This would touch ${count(files.length, 'file')}. Nothing was changed.`);
  if (status === 'done') say(`Updated ${count(files.length, 'file')} from ${result.from}.`);
  if (status !== 'marked') return;
  say(listed(`Updated from ${result.from}, with conflicts in:`, conflicts, 'Resolve them, and `git add` the files.'));
  if (!ask) return;
  await api.landing.askToResolve({ sessionId });
  say('A prompt that asks the agent to resolve them is queued.');
}
