import type { Session } from '../../../shared/workspace';
import { useTimeline } from '../../engine/timeline';
import { useTypedText } from '../../lib/typed-text';
import { focusView } from '../../ui/focus';
import { CHECK_STYLES, CheckBar, useChecks } from '../checks';
import { checksThat } from './wording';

const LABEL = 'Checks after the restore';

/** The checks' run on what the last restore left, until the files change. A failure has a bar of its own. */
export function ChecksAfterRestore({ session }: { session: Session }) {
  const restore = useTimeline(session.id).restores.at(-1);
  const checks = useChecks(session.id);
  const [dismissed, dismiss] = useTypedText(`checks after restore ${session.id}`);
  if (!restore || !checks || restore.afterTurn < session.turnCount || dismissed === String(restore.n)) return null;

  const subject = `restore ${restore.n} (${restore.title})`;
  if (checks.verdict === 'running' && session.latest === restore.result)
    return <CheckBar label={LABEL} look={CHECK_STYLES.running} text={`Running the checks after ${subject}…`} />;
  if (checks.verdict !== 'passed' || !checks.results.some(({ snapshot }) => snapshot === restore.result)) return null;
  return (
    <CheckBar
      label={LABEL}
      look={CHECK_STYLES.passed}
      text={`${checksThat(checks.results, 'passes', 'pass')} after ${subject}.`}
      onDismiss={() => {
        dismiss(String(restore.n));
        focusView();
      }}
    />
  );
}
