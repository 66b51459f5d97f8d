import type { LandingPlan } from '../../../shared/landing';
import { count } from '../../../shared/words';
import { setDraft, useDraft } from './drafts';

const LABELS = { squash: 'Commit message', merge: 'Merge message', pr: 'Title and description' };

/** The message of the landing, and those of its single commits. */
export function Messages({ sessionId, plan }: { sessionId: string; plan: LandingPlan }) {
  const draft = useDraft(sessionId);
  const label = plan.mode === 'commits' ? null : plan.push?.again ? LABELS.squash : LABELS[plan.mode];
  return (
    <>
      {label && (
        <div className="flex flex-col gap-1.5">
          <div className="flex items-baseline justify-between">
            <h3 className="font-medium">{label}</h3>
            {draft.message !== undefined && (
              <button
                type="button"
                className="text-sm text-accent"
                onClick={() => setDraft(sessionId, { commits: draft.commits })}
              >
                Draft it again
              </button>
            )}
          </div>
          <textarea
            dir="auto"
            aria-label={label}
            className="field field-sizing-content max-h-40 min-h-16 resize-none"
            value={draft.message ?? plan.message}
            onChange={(event) => setDraft(sessionId, { ...draft, message: event.target.value })}
          />
        </div>
      )}
      {plan.commits.length > 0 && (
        <div>
          <h3 className="mb-1.5 font-medium">{count(plan.commits.length, 'commit')}</h3>
          <ol aria-label="Commits" className="max-h-56 divide-y overflow-y-auto rounded-lg border bg-background">
            {plan.commits.map(({ key, turn, message }, index) => (
              <li key={key} className="flex items-baseline pl-3">
                <span className="w-14 shrink-0 text-sm text-muted">{turn ? `Turn ${turn}` : 'Outside'}</span>
                <textarea
                  dir="auto"
                  aria-label={`Message of commit ${index + 1}`}
                  className="field-sizing-content max-h-28 min-w-0 flex-1 resize-none rounded-md px-2 py-1.5 -outline-offset-2!"
                  value={draft.commits[key] ?? message}
                  onChange={(event) =>
                    setDraft(sessionId, { ...draft, commits: { ...draft.commits, [key]: event.target.value } })
                  }
                />
              </li>
            ))}
          </ol>
        </div>
      )}
    </>
  );
}
