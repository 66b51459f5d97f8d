import { Option, type Command } from 'commander';
import { isUnmerged, requestStatus, type MergeMethod, type PullRequest } from '../../../shared/forge';
import { count } from '../../../shared/words';
import { Refusal } from '../../base/refusal';
import { oneLine, print, say } from '../common/output';
import { withSession, type GlobalOptions, type Target } from '../common/target';
import { refuseToAgents } from '../common/users-only';

interface Flags {
  open?: boolean;
  sendLog?: string;
  merge?: MergeMethod;
}

export function addPullRequestCommand(program: Command, global: GlobalOptions): void {
  program
    .command('pr')
    .description("show the state, checks and reviews of a session's pull request")
    .addOption(
      new Option('--open', 'open one for the pushed branch, as after gh has failed').conflicts(['sendLog', 'merge']),
    )
    .addOption(new Option('--send-log <check>', "queue a prompt with a failed check's log").conflicts('merge'))
    .addOption(new Option('--merge <method>', 'merge it on the forge').choices(['squash', 'merge', 'rebase']))
    .action((flags: Flags) => withSession(global, (target) => run(global, target, flags)));
}

async function run(global: GlobalOptions, { api, sessionId }: Target, { open, sendLog, merge }: Flags) {
  if (sendLog !== undefined) refuseToAgents("send a check's log to the agent");
  if (merge) refuseToAgents('merge a pull request');
  const opening = open ? await api.landing.openRequest({ sessionId, mode: 'pr' }) : null;
  if (opening && !opening.opened) throw new Refusal([opening.note, opening.url].filter(Boolean).join('\n'));
  let request = await api.forge.refresh({ sessionId }).catch((error) => (opening ? null : Promise.reject(error)));
  if (!request && opening) return print(global, null, opening.url ?? '');
  if (!request) throw new Refusal('This session has no pull request. `turnwise land --pr` opens one.');

  if (sendLog !== undefined) {
    const check = request.checks.find(({ name, state }) => name === sendLog && state === 'failed');
    if (!check) throw new Refusal(`No failed check is called "${sendLog}". \`turnwise pr\` lists them.`);
    await api.forge.sendLog({ sessionId, checkId: check.id });
    say('A prompt with its log is queued.');
  }
  if (merge) {
    const rest = await api.landing.land({ sessionId, mode: 'pr', dryRun: true });
    if (rest.status === 'preview')
      say("Warning: the request lacks some of the session's work. `turnwise land --pr` pushes that.");
    request = await api.forge.merge({ sessionId, method: merge, head: request.head });
    say(
      isUnmerged(request)
        ? 'The forge has been asked to merge it.'
        : '`turnwise close --clean-up` removes the worktree and the branch.',
    );
  }
  print(global, request, describe(request));
  if (request.problem) throw new Refusal(`This may be out of date. ${request.problem}`);
}

function describe(request: PullRequest) {
  const { number, title, url, branch, base, checks, reviews, openThreads, checkedAt } = request;
  return [
    `#${number} ${oneLine(title)}`,
    url,
    `${oneLine(branch)} into ${oneLine(base)}${checkedAt ? `: ${requestStatus(request)}` : ''}`,
    ...checks.map(({ name, state }) => `  ${state.padEnd(8)} ${oneLine(name)}`),
    ...reviews.map(
      ({ author, verdict, summary }) =>
        `  ${author} ${verdict === 'approved' ? 'approved' : 'requested changes'}${summary ? `: ${oneLine(summary)}` : ''}`,
    ),
    ...(request.isAhead ? ['  It has commits that the session lacks. `turnwise pull` gets them.'] : []),
    ...(openThreads > 0 ? [`  ${count(openThreads, 'conversation')} not resolved`] : []),
  ].join('\n');
}
