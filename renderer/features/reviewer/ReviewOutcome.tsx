import { CircleAlert, CircleCheck, FileDiff } from 'lucide-react';
import type { Review } from '../../../shared/reviewer';
import { count } from '../../../shared/words';
import type { Session } from '../../../shared/workspace';
import { duration, moment, shortNumber } from '../../lib/format';
import { showReview } from '../../state/navigation';
import { Button } from '../../ui/Button';
import { Note } from '../../ui/Note';
import { Markdown } from '../markdown';

const NAMED_FILES = 5;

/** How the last review ended. */
export function ReviewOutcome({ session, review }: { session: Session; review: Review }) {
  const { agentName, model, state, startedAt, endedAt, findings, summary, tokens, cut } = review;
  if (state === 'failed') return <Note tone="error">{review.error}</Note>;
  if (state === 'cancelled') return <p className="text-muted">The review by {agentName} was cancelled.</p>;

  const optional = findings.filter((finding) => finding.optional).length;
  const gaps = findings.length - optional;
  const facts = [
    model ? `${agentName} (${model})` : agentName,
    moment(startedAt),
    count(review.files, 'file'),
    review.criteriaFile && `against the file ${review.criteriaFile}`,
    endedAt && duration(endedAt - startedAt),
    tokens && `${shortNumber(tokens.input + tokens.cached + tokens.output)} tokens`,
  ];
  const stale = review.snapshot !== session.latest;
  const more = cut.length > NAMED_FILES ? ` and ${cut.length - NAMED_FILES} more` : '';
  return (
    <div className="flex gap-2.5 border-b pb-3">
      {gaps > 0 ? (
        <CircleAlert className="mt-[3px] text-attention" />
      ) : (
        <CircleCheck className={`mt-[3px] ${stale ? 'text-muted' : 'text-added'}`} />
      )}
      <div className="flex min-w-0 flex-1 flex-col gap-0.5">
        <p role="status" className="font-medium">
          {gaps > 0 ? `${count(gaps, 'gap')} found` : 'No gaps found'}
          {optional > 0 && `, ${count(optional, 'optional remark')}`}
          {stale && <span className="font-normal text-muted"> · the files have changed since</span>}
        </p>
        {summary && <Markdown sessionId={session.id} text={summary} />}
        <p className="text-sm text-muted wrap-anywhere">{facts.filter(Boolean).join(' · ')}</p>
        {cut.length > 0 && (
          <p className="text-sm text-attention wrap-anywhere">
            Too long to show it in full: {cut.slice(0, NAMED_FILES).join(', ')}
            {more}
          </p>
        )}
      </div>
      {findings.length > 0 && (
        <Button icon={FileDiff} onClick={() => showReview(session.id, { kind: 'all' })}>
          Show in the desk
        </Button>
      )}
    </div>
  );
}
