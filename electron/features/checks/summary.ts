import { CHANGED_TESTS, type CheckResult } from '../../../shared/checks';
import type { Session } from '../../sessions';
import { verifierOf } from './verifier';

function outcomeOf(result: CheckResult | undefined) {
  if (!result || result.notFound) return 'not run';
  return result.stale ? 'not run on the final files' : result.outcome.replace('-', ' ');
}

/**
 * The checks' results on the files of `snapshot`, in Markdown. It names no command, since one can hold a secret.
 * `isWhole` is false if only some of those files are pushed.
 */
export async function checksSummary(session: Session, snapshot: string | null, isWhole: boolean): Promise<string> {
  const { checks: declared, status } = session.context.configs.read(session.row.projectId);
  if (status !== 'trusted' || declared.length === 0) return '';
  const content = snapshot && !session.row.expired ? await (await session.store()).content(snapshot) : null;
  const { checks } = verifierOf(session);
  const latest = checks.results.latest(declared, content);
  const lines = declared.map(({ name }) => `- ${name}: ${outcomeOf(latest.find((result) => result.name === name))}`);
  const doubt = latest.some(({ stale }) => stale) ? null : checks.doubtOf(latest);
  const remarks = [
    doubt && `This work ${CHANGED_TESTS[doubt === 'pending' ? 'untried-tests' : doubt.verdict]}.`,
    !isWhole && 'They ran together with changes that are not in this pull request.',
  ];
  return ['### Local checks', lines.join('\n'), ...remarks].filter(Boolean).join('\n\n');
}
