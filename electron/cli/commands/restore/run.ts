import type { Resolutions } from '../../../../shared/snapshots';
import type { RestoreRequest } from '../../../../shared/turns';
import { count } from '../../../../shared/words';
import { Refusal } from '../../../base/refusal';
import { print, say } from '../../common/output';
import type { GlobalOptions, Target } from '../../common/target';
import { checkPreview, checkWays, obstacleToChecks } from './check';
import { refusalOf, reportPlanned } from './report';
import { describeConflict, describeWay, waysOut, type Conflicted } from './ways';

export interface RestoreFlags {
  dryRun?: boolean;
  force?: boolean;
  check?: boolean;
  keepLater?: boolean;
  withDependents?: boolean;
  /** An agent's id, or true for the usual one. */
  resolve?: string | true;
  askAgain?: boolean;
}

/** Carries out, previews or checks one restore, and says how it went. */
export async function runRestore(global: GlobalOptions, target: Target, request: RestoreRequest, flags: RestoreFlags) {
  const { api, session, sessionId } = target;
  const { force, check } = flags;
  const obstacle = check && (await obstacleToChecks(target));
  if (obstacle) throw new Refusal(obstacle);

  const side = flags.keepLater ? 'current' : flags.withDependents ? 'restored' : undefined;
  const attempt = (resolutions?: Resolutions) =>
    api.snapshots.restore({ sessionId, request, side, resolutions, force, dryRun: flags.dryRun || check });
  let result = await attempt();
  if (result.status === 'conflict' && flags.resolve)
    result = await attempt(await resolve(target, request, result, flags));

  if (result.status === 'refused') {
    print(global, result);
    throw refusalOf(result);
  }
  const named = global.session === undefined ? undefined : sessionId;
  if (result.status === 'conflict') {
    const ways = waysOut(request, result, { session: named, force });
    if (check) return checkWays(global, target, result, ways, force);
    print(global, result);
    const hint =
      'Add --dry-run to preview one, or --check to try the checks on it. In the app you can also edit the result.';
    throw new Refusal([describeConflict(result), '', ...ways.map(describeWay), '', hint].join('\n'));
  }
  if (check) return checkPreview(global, target, request, result);
  reportPlanned(global, result);
  if (result.restore && session.state !== 'closed' && !(await obstacleToChecks(target)))
    say(`The checks are running. \`turnwise check --last${named ? ` --session ${named}` : ''}\` shows their result.`);
}

async function resolve({ api, sessionId }: Target, request: RestoreRequest, conflict: Conflicted, flags: RestoreFlags) {
  const agent = flags.resolve === true ? undefined : flags.resolve;
  say(`Resolving the conflicts in ${count(conflict.files.length, 'file')}…`);
  const { agentName, resolutions, reused } = await api.undo.resolve({
    sessionId,
    request,
    agent,
    reuse: !flags.askAgain,
  });
  say(
    reused
      ? `This is the answer that ${agentName} gave before. Add --ask-again for a new one.`
      : `${agentName} has answered.`,
  );
  return resolutions;
}
