import {
  holdersOf,
  LEFT_OUT_KINDS,
  OUTSIDE_REASONS,
  unignoredText,
  type LandedFile,
  type LandingPlan,
  type LandResult,
  type OutsideCommit,
  type Refused,
} from '../../../shared/landing';
import { count } from '../../../shared/words';
import { Refusal } from '../../base/refusal';
import { listEntry, oneLine, print, printable, say, shellWord } from './output';
import type { GlobalOptions } from './target';

export const fileLines = (files: LandedFile[]) =>
  files
    .map(({ status, oldPath, path }) => listEntry(`${status.padEnd(8)}  ${oldPath ? `${oldPath} -> ` : ''}${path}`))
    .join('\n');

const indented = (heading: string, items: string[]) =>
  [heading, ...items.map((item) => `  ${listEntry(item)}`)].join('\n');

export const listed = (heading: string, items: string[], advice: string) => `${indented(heading, items)}\n${advice}`;

export function refuse(global: GlobalOptions, result: unknown, message: string): never {
  print(global, result);
  throw new Refusal(message);
}

export const causeOf = ({ reason, output }: Refused) => `${reason} Nothing was changed.${output && `\n\n${output}`}`;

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

const UNCOMMITTED = 'what was uncommitted in your checkout before the session began';
const INCLUDE_UNCOMMITTED = 'To land all of that too, add --include-uncommitted.';

const uncommittedIn = ({ uncommitted }: LandingPlan, lands: boolean) =>
  uncommitted.flatMap((file) => (file.lands === lands ? file.path : []));

function reportUncommitted(status: LandResult['status'], plan: LandingPlan) {
  const [included, left] = [uncommittedIn(plan, true), uncommittedIn(plan, false)];
  if (left.length > 0) say(indented(`Left out is ${UNCOMMITTED}, in:`, left));
  if (included.length > 0)
    say(indented(`This ${status === 'done' ? 'included' : 'would include'} ${UNCOMMITTED}, in:`, included));
  if (plan.uncommitted.length > 0 && status !== 'done') say(INCLUDE_UNCOMMITTED);
}

const UNIGNORED = 'content that may come from ignored files:';
const ALLOW_UNIGNORED = 'If that holds no secret, land with --allow-unignored. Or take it out of the session first.';

export function reportLanding(global: GlobalOptions, result: LandResult): void {
  if (result.status === 'unignored') {
    const heading = `Nothing was changed, because this would land ${UNIGNORED}`;
    refuse(global, result, listed(heading, result.plan.unignored.map(unignoredText), ALLOW_UNIGNORED));
  }
  if (result.status === 'uncommitted') {
    const { plan } = result;
    const heading = `Nothing was changed, because this cannot land without ${UNCOMMITTED}, in:`;
    const others = uncommittedIn(plan, false);
    const also = others.length > 0 ? [indented('There is more of it in:', others)] : [];
    const advice = [...also, ...plan.notes, `${INCLUDE_UNCOMMITTED} Or choose other files with --only.`];
    refuse(global, result, listed(heading, uncommittedIn(plan, true), advice.join('\n')));
  }
  if (result.status === 'outside') {
    const heading = "Nothing was changed, because this cannot land without commits that are not the session's work:";
    const needed = result.plan.outside.filter(({ lands }) => lands);
    refuse(global, result, [outsideList(heading, needed), ...result.plan.notes, INCLUDE_OUTSIDE].join('\n'));
  }
  if (result.status === 'reverts') {
    const heading = `Nothing was changed, because this would take back work that ${holdersOf(result.plan)} has from elsewhere:`;
    refuse(global, result, `${revertList(heading, result.plan)}\n${ALLOW_REVERT}`);
  }
  if (result.status === 'refused') refuse(global, result, causeOf(result));
  if (result.status === 'needs-branch')
    refuse(global, result, `${result.reason} Name the branch to land on with --into.`);
  if (result.status === 'unresolved') {
    const advice =
      'Remove their conflict markers, a lone ======= included. For a binary or deleted file, run `git add` or `git rm`.\nIf a file is meant to have such lines, give it `conflict-marker-size=32` in .gitattributes.';
    refuse(global, result, listed('Nothing was changed, because conflicts are still open in:', result.files, advice));
  }
  const { plan } = result;
  if (result.status === 'conflict') refuse(global, result, conflictAdvice(plan));

  const files = count(plan.files.length, 'file');
  const where = plan.push ? `${plan.push.remote}/${plan.push.branch}` : plan.into;
  if (result.status === 'done') {
    const { head, pushed } = result.landing;
    print(global, result, pushed ? printable(pushed.url ?? '') : fileLines(plan.files));
    const retry = `${pushed?.url ? ' The link opens a pull request.' : ''} \`turnwise pr --open\` asks gh again.`;
    if (pushed) say(`Pushed ${files} to ${where}.${pushed.opened ? '' : retry}`);
    else say(`Landed ${files} on ${where} as ${head.slice(0, 7)}. \`turnwise land --undo\` takes this back.`);
  } else if (result.status === 'nothing') {
    print(global, result);
    const hasAll = `Nothing to land: ${plan.push?.again ? where : plan.into} already has all of this session's work.`;
    say(
      plan.leftOut.length + plan.unselected.length === 0
        ? hasAll
        : `Nothing can land, though ${where} lacks some of this session's work.`,
    );
  } else {
    print(global, result, fileLines(plan.files));
    const hasOwnMessage = plan.mode === 'merge' || plan.kept.length + plan.commits.length === 0;
    const messages = [...plan.commits, ...(hasOwnMessage ? [plan] : [])].map(
      ({ message }) => message.split('\n', 1)[0]!,
    );
    const subjects = [...plan.kept.map(({ subject }) => subject), ...messages].map((subject) => oneLine(subject));
    say(
      listed(
        `This would land ${files} on ${where}, in ${count(subjects.length, 'commit')}:`,
        subjects,
        'Nothing was changed.',
      ),
    );
  }
  if (plan.unselected.length > 0)
    say(
      indented(
        'Not chosen, and still in the session:',
        plan.unselected.map(({ path }) => path),
      ),
    );
  if (plan.leftOut.length > 0) {
    const entries = plan.leftOut.map(({ kind, name }) => `${name} (${LEFT_OUT_KINDS[kind]})`);
    say(indented(`Left out of ${where}:`, entries));
  }
  if (plan.reverts.length > 0) {
    const heading = `This ${result.status === 'done' ? 'took' : 'would take'} back work that ${holdersOf(plan)} has from elsewhere:`;
    say(revertList(heading, plan));
    if (result.status === 'preview') say(ALLOW_REVERT);
  }
  if (plan.unignored.length > 0 && result.status === 'preview')
    say(listed(`This would land ${UNIGNORED}`, plan.unignored.map(unignoredText), ALLOW_UNIGNORED));
  reportOutside(result.status, plan);
  reportUncommitted(result.status, plan);
  plan.notes.forEach(say);
  if (result.status !== 'nothing') for (const warning of plan.warnings) say(`Warning: ${warning}`);
}
