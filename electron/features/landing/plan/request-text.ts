import type { LandingPlan } from '../../../../shared/landing';
import { isUnmerged } from '../../../../shared/forge';
import { checksSummary } from '../../checks';
import { closingLine, linkOf } from '../../forge';
import type { LandingContext } from '../work/context';
import { splitMessage } from '../work/messages';
import { readLog } from '../target/outside-commits';
import type { Push } from '../target/push-target';
import type { SessionWork } from '../work/session-work';

type Draft = Pick<LandingPlan, 'message' | 'kept' | 'commits'> & { isWhole: boolean; base: string };

/** The address of the request that a push adds to, if one is open. */
export function openRequestUrl({ session, landings }: LandingContext, push: Push): string | null {
  const { request } = linkOf(session);
  if (request?.branch === push.branch) return isUnmerged(request) ? request.url : null;
  const last = landings.findLast(({ pushed }) => pushed?.remote === push.remote && pushed.branch === push.branch);
  return last?.pushed?.opened ? last.pushed.url : null;
}

/** What a new pull request is to say. Null if the push adds to an open one. */
export async function draftRequest(
  context: LandingContext,
  { snapshot }: SessionWork,
  push: Push,
  { message, kept, commits, isWhole, base }: Draft,
): Promise<LandingPlan['request']> {
  const { session, main } = context;
  if (openRequestUrl(context, push)) return null;
  const footer = [await checksSummary(session, snapshot, isWhole), await closingLine(session, main, push.base.remote)];
  const earlier = push.existing ? (await readLog(main, [push.existing.tip], [base])).toReversed() : [];
  // The words of the session's own commits describe its work better than its prompts.
  const subjects = [...earlier, ...kept].map(({ subject }) => subject);
  const all = [...subjects, ...commits.map((commit) => splitMessage(commit.message).subject)];
  const list = all.length > 1 ? all.map((subject) => `- ${subject}`).join('\n') : '';
  const { subject, body } = splitMessage(message);
  const drafted = subjects[0] ? { title: subjects[0], body: list } : { title: subject, body };
  return { ...((push.existing && linkOf(session).unsent) || drafted), footer: footer.filter(Boolean).join('\n\n') };
}
