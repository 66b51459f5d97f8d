import { Option, type Command } from 'commander';
import {
  LEFT_OUT_KINDS,
  OUTSIDE_REASONS,
  type LandedFile,
  type LandingMode,
  type LandingPlan,
  type LandResult,
  type OutsideCommit,
  type Refused,
} from '../../../shared/landing';
import { count } from '../../../shared/words';
import { Refusal } from '../../base/refusal';
import { listEntry, oneLine, print, printable, say, shellWord } from '../common/output';
import { table } from '../common/table';
import { withSession, type GlobalOptions, type Target } from '../common/target';

const MODES: Record<LandingMode, string> = {
  squash: 'as one commit (the default)',
  merge: 'as one commit a turn, joined by a merge commit',
  commits: 'as one commit a turn',
  pr: 'push it, and open a pull request',
};
const modes = Object.keys(MODES) as LandingMode[];

interface LandFlags extends Partial<Record<LandingMode, boolean>> {
  message?: string;
  into?: string;
  allowRevert?: boolean;
  includeOutside?: boolean;
  undo?: boolean;
  dryRun?: boolean;
}

interface UpdateFlags {
  from?: string;
  markers?: boolean;
  ask?: boolean;
  dryRun?: boolean;
}

export function addLandingCommands(program: Command, global: GlobalOptions): void {
  const land = program.command('land').description("bring a session's work into its base branch");
  for (const mode of modes) {
    land.addOption(new Option(`--${mode}`, MODES[mode]).conflicts(modes.filter((other) => other !== mode)));
  }
  land
    .addOption(
      new Option('-m, --message <text>', 'the message (default: drafted from the prompts)').conflicts('commits'),
    )
    .option('--into <branch>', 'a local branch other than the base')
    .option('--allow-revert', 'land even if that takes back work that the base has from elsewhere')
    .option('--include-outside', 'also land or push commits that the base has dropped or has not pushed')
    .addOption(
      new Option('--undo', 'take back the last local landing').conflicts([
        ...modes,
        'message',
        'into',
        'allowRevert',
        'includeOutside',
      ]),
    )
    .option('--dry-run', 'only show the files, the commits and any conflicts')
    .action(({ undo, message, into, allowRevert, includeOutside, dryRun, ...flags }: LandFlags) =>
      withSession(global, async (target) => {
        if (undo) return undoLanding(global, target, dryRun);
        const mode = modes.find((one) => flags[one]);
        const request = { sessionId: target.sessionId, mode, message, into, allowRevert, includeOutside, dryRun };
        report(global, await target.api.landing.land(request));
      }),
    );

  program
    .command('update')
    .description("merge the base branch into a session's worktree")
    .option('--from <branch>', 'a branch other than the base')
    .option('--markers', 'go on despite conflicts, and leave them marked in the files')
    .option('--ask', 'the same, and queue a prompt that asks the agent to resolve them')
    .option('--dry-run', 'only show the files and any conflicts')
    .action((flags: UpdateFlags) => withSession(global, (target) => update(global, target, flags)));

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

const fileLines = (files: LandedFile[]) =>
  files
    .map(({ status, oldPath, path }) => listEntry(`${status.padEnd(8)}  ${oldPath ? `${oldPath} -> ` : ''}${path}`))
    .join('\n');

const indented = (heading: string, items: string[]) =>
  [heading, ...items.map((item) => `  ${listEntry(item)}`)].join('\n');

const listed = (heading: string, items: string[], advice: string) => `${indented(heading, items)}\n${advice}`;

function refuse(global: GlobalOptions, result: unknown, message: string): never {
  print(global, result);
  throw new Refusal(message);
}

const causeOf = ({ reason, output }: Refused) => `${reason} Nothing was changed.${output && `\n\n${output}`}`;

function conflictAdvice({ into, conflicts, behind }: LandingPlan) {
  const command = `turnwise update --markers${!behind || behind.branch === into ? '' : ` --from ${shellWord(behind.branch)}`}`;
  const advice = behind
    ? `\`${command}\` brings the conflicts into the session's files. With --ask, its agent resolves them.`
    : `Merge ${into} into the session's folder first.`;
  return listed(
    `Nothing was changed, because the session conflicts with ${behind?.branch ?? into} in:`,
    conflicts,
    advice,
  );
}

const revertList = (heading: string, { reverts }: LandingPlan) =>
  indented(
    heading,
    reverts.flatMap(({ commit, author, subject, files }) => [
      `${commit.slice(0, 7)} ${subject} (${author})`,
      ...files.map((file) => `  ${file}`),
    ]),
  );

const ALLOW_REVERT = 'If that is meant, land with --allow-revert. If not, put that work back in the session first.';

const MOST_COMMITS_NAMED = 20;

function outsideList(heading: string, commits: OutsideCommit[]) {
  const named = commits.slice(0, MOST_COMMITS_NAMED);
  const rest = commits.length - named.length;
  return indented(heading, [
    ...named.map((one) => `${one.commit.slice(0, 7)} ${one.subject} (${one.author}, ${OUTSIDE_REASONS[one.reason]})`),
    ...(rest > 0 ? [`and ${rest} more`] : []),
  ]);
}

const INCLUDE_OUTSIDE = 'To include them, land with --include-outside.';

function reportOutside(status: LandResult['status'], { outside }: LandingPlan) {
  const [included, left] = [outside.filter(({ lands }) => lands), outside.filter(({ lands }) => !lands)];
  if (left.length > 0) say(outsideList("Left out, since these commits are not the session's work:", left));
  if (included.length > 0 && status !== 'nothing') {
    const verb = status === 'done' ? 'included' : 'would include';
    say(outsideList(`This ${verb} commits that are not the session's work:`, included));
  }
  if (outside.length > 0 && status === 'preview') say(INCLUDE_OUTSIDE);
}

function report(global: GlobalOptions, result: LandResult) {
  if (result.status === 'outside') {
    const heading = "Nothing was changed, because this cannot land without commits that are not the session's work:";
    const needed = result.plan.outside.filter(({ lands }) => lands);
    refuse(global, result, [outsideList(heading, needed), ...result.plan.notes, INCLUDE_OUTSIDE].join('\n'));
  }
  if (result.status === 'reverts') {
    const heading = `Nothing was changed, because this would take back work that ${result.plan.into} has from elsewhere:`;
    refuse(global, result, `${revertList(heading, result.plan)}\n${ALLOW_REVERT}`);
  }
  if (result.status === 'refused') refuse(global, result, causeOf(result));
  if (result.status === 'needs-branch')
    refuse(global, result, `${result.reason} Name the branch to land on with --into.`);
  if (result.status === 'unresolved') {
    const advice =
      'Remove their conflict markers, a lone ======= included. For a binary or deleted file, run `git add` or `git rm`.';
    refuse(global, result, listed('Nothing was changed, because conflicts are still open in:', result.files, advice));
  }
  const { plan } = result;
  if (result.status === 'conflict') refuse(global, result, conflictAdvice(plan));

  const files = count(plan.files.length, 'file');
  const where = plan.push ? `${plan.push.remote}/${plan.push.branch}` : plan.into;
  if (result.status === 'done') {
    const { head, pushed } = result.landing;
    print(global, result, pushed ? printable(pushed.url ?? '') : fileLines(plan.files));
    if (pushed)
      say(`Pushed ${files} to ${where}.${pushed.url && !pushed.opened ? ' The link opens a pull request.' : ''}`);
    else say(`Landed ${files} on ${where} as ${head.slice(0, 7)}. \`turnwise land --undo\` takes this back.`);
  } else if (result.status === 'nothing') {
    print(global, result);
    const hasAll = `Nothing to land: ${plan.push?.again ? where : plan.into} already has all of this session's work.`;
    say(plan.leftOut.length === 0 ? hasAll : `Nothing can land, though ${where} lacks some of this session's work.`);
  } else {
    print(global, result, fileLines(plan.files));
    const messages = [...plan.commits, ...(plan.mode === 'commits' ? [] : [plan])].map(({ message }) => message);
    const subjects = messages.map((message) => oneLine(message.split('\n', 1)[0]!));
    say(
      listed(
        `This would land ${files} on ${where}, in ${count(subjects.length, 'commit')}:`,
        subjects,
        'Nothing was changed.',
      ),
    );
  }
  if (plan.leftOut.length > 0) {
    const entries = plan.leftOut.map(({ kind, name }) => `${name} (${LEFT_OUT_KINDS[kind]})`);
    say(indented(`Left out of ${where}:`, entries));
  }
  if (plan.reverts.length > 0) {
    const heading = `This ${result.status === 'done' ? 'took' : 'would take'} back work that ${plan.into} has from elsewhere:`;
    say(revertList(heading, plan));
    if (result.status === 'preview') say(ALLOW_REVERT);
  }
  reportOutside(result.status, plan);
  plan.notes.forEach(say);
  if (result.status !== 'nothing') for (const warning of plan.warnings) say(`Warning: ${warning}`);
}

async function undoLanding(global: GlobalOptions, { api, sessionId }: Target, dryRun?: boolean) {
  const result = await api.landing.undo({ sessionId, dryRun });
  if (result.status === 'refused') refuse(global, result, causeOf(result));
  const { branch, subject } = result.landing;
  const what = `“${subject}” off ${branch}${result.how === 'revert' ? ' with a revert commit' : ''}`;
  print(global, result, fileLines(result.files));
  say(dryRun ? `This would take ${what}. Nothing was changed.` : `Took ${what}. The session can land again.`);
}

async function update(global: GlobalOptions, { api, sessionId }: Target, { from, markers, ask, dryRun }: UpdateFlags) {
  const result = await api.landing.update({ sessionId, from, markers: markers || ask, dryRun });
  if (result.status === 'refused') refuse(global, result, causeOf(result));
  const { status, files, conflicts } = result;
  if (status === 'conflict') {
    const advice = 'Add --markers to bring the conflicts into the files, or --ask to have the agent resolve them too.';
    refuse(global, result, listed(`Nothing was changed, because ${result.from} conflicts in:`, conflicts, advice));
  }
  print(global, result, fileLines(files));
  if (status === 'nothing') say(`The session already has all of ${result.from}.`);
  if (status === 'preview') say(`This would touch ${count(files.length, 'file')}. Nothing was changed.`);
  if (status === 'done') say(`Updated ${count(files.length, 'file')} from ${result.from}.`);
  if (status !== 'marked') return;
  say(
    listed(`Updated from ${result.from}, with conflicts in:`, conflicts, 'Resolve them, or run `git merge --abort`.'),
  );
  if (!ask) return;
  await api.landing.askToResolve({ sessionId });
  say('A prompt that asks the agent to resolve them is queued.');
}
