import { changedTestsText, failed, notSetUpText } from '../../../shared/checks';
import type { Session } from '../../sessions';
import { checksObstacle } from './trust/trusted';
import { verifierOf } from './verifier';

/** What a user should know of the checks before the files of `snapshot` land. */
export async function landingWarnings(session: Session, snapshot: string | null): Promise<string[]> {
  const { configs } = session.context;
  const config = configs.read(session.row.projectId);
  const obstacle = checksObstacle(session.context, session.row.projectId);
  if (obstacle) return [obstacle];
  if (config.checks.length === 0) return [];
  const content = snapshot && !session.row.expired ? await (await session.store()).content(snapshot) : null;
  const { checks } = verifierOf(session);
  const { results } = checks;
  const latest = results.latest(config.checks, content);
  const warnings = config.checks.flatMap(({ name }) => {
    const result = latest.find((one) => one.name === name);
    if (!result) return `The check "${name}" has not run on this work.`;
    if (!result.stale && result.notFound) return notSetUpText([result]);
    if (!result.stale) return failed(result) ? `The check "${name}" is failing.` : [];
    return `The check "${name}" is stale: it ${failed(result) ? 'failed' : 'passed'}, but on other files or with another command.`;
  });
  const doubt = checks.doubtOf(latest);
  if (doubt === 'pending')
    warnings.push('This work has changed tests, and has not been checked with them as they were.');
  else if (doubt && !latest.some(({ stale }) => stale)) warnings.push(changedTestsText(doubt));
  const flagged = results.turns.filter(({ turn, edits }) => edits.length > 0 && !session.timeline.turn(turn).undone);
  const turns = `${flagged.length === 1 ? 'Turn' : 'Turns'} ${flagged.map(({ turn }) => turn).join(', ')}`;
  return flagged.length > 0 ? [...warnings, `${turns} edited what a check is made of.`] : warnings;
}
