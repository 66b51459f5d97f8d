import { useMutation } from '@tanstack/react-query';
import { PenLine } from 'lucide-react';
import { useEffect, useRef } from 'react';
import type { LandingPlan, PlannedCommit } from '../../../shared/landing';
import { reviewersAmong } from '../../../shared/reviewer';
import { count } from '../../../shared/words';
import { api } from '../../engine/connection';
import { useWorkspace } from '../../engine/workspace';
import { mutateOnce } from '../../lib/mutation';
import { Button } from '../../ui/Button';
import { Note } from '../../ui/Note';
import { showSuccess } from '../../ui/toasts';
import { hasOneMessage, type LandChoice } from './choice';
import { setDraft, useDraft } from './drafts';

const TEXT = 'field field-sizing-content max-h-40 min-h-16 resize-none';

interface Props {
  sessionId: string;
  plan: LandingPlan;
  choice: LandChoice;
}

/** The words of a landing: those of a new pull request, and the messages of its commits. */
export function Messages({ sessionId, plan, choice }: Props) {
  const draft = useDraft(sessionId);
  const label = plan.mode === 'merge' ? 'Merge message' : 'Commit message';
  const request = plan.request && { ...plan.request, ...draft.request };
  const setRequest = (change: object) => setDraft(sessionId, { ...draft, request: { ...draft.request, ...change } });
  const total = plan.kept.length + plan.commits.length;
  return (
    <>
      {request && (
        <div className="flex flex-col gap-1.5">
          <h3 className="font-medium">Title and description</h3>
          <input
            dir="auto"
            aria-label="Title"
            className="field"
            value={request.title}
            onChange={(event) => setRequest({ title: event.target.value })}
          />
          <textarea
            dir="auto"
            aria-label="Description"
            className={TEXT}
            value={request.body}
            onChange={(event) => setRequest({ body: event.target.value })}
          />
          {request.footer && (
            <p className="text-sm text-muted wrap-anywhere">
              Added below it: {request.footer.replace(/^(###|-) /gm, '').replace(/\n+/g, ' · ')}
            </p>
          )}
        </div>
      )}
      {hasOneMessage(plan) && plan.files.length > 0 && (
        <div className="flex flex-col gap-1.5">
          <h3 className="font-medium">{label}</h3>
          <textarea
            dir="auto"
            aria-label={label}
            className={TEXT}
            value={draft.message ?? plan.message}
            onChange={(event) => setDraft(sessionId, { ...draft, message: event.target.value })}
          />
        </div>
      )}
      {total > 0 && (
        <div>
          <h3 className="mb-1.5 font-medium">{count(total, 'commit')}</h3>
          <ol aria-label="Commits" className="max-h-56 divide-y overflow-y-auto rounded-lg border bg-background">
            {plan.kept.map(({ commit, subject }) => (
              <li key={commit} className="flex items-baseline pl-3">
                <span className="w-14 shrink-0 font-mono text-sm text-muted">{commit.slice(0, 7)}</span>
                <bdi className="truncate px-2 py-1.5">{subject}</bdi>
              </li>
            ))}
            {plan.commits.map(({ key, turn, message }, index) => (
              <li key={key} className="flex items-baseline pl-3">
                <span className="w-14 shrink-0 text-sm text-muted">{sourceOf(key, turn, plan)}</span>
                <textarea
                  dir="auto"
                  aria-label={`Message of commit ${plan.kept.length + index + 1}`}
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
      {(request || hasOneMessage(plan) || plan.commits.length > 0) && <Rewrite {...{ sessionId, choice }} />}
    </>
  );
}

function sourceOf(key: string, turn: PlannedCommit['turn'], { push }: LandingPlan) {
  if (turn) return typeof turn === 'number' ? `Turn ${turn}` : 'Brought';
  return /^[0-9a-f]{40}/.test(key) ? 'Copied' : push && key === 'rest' ? 'The rest' : 'Outside';
}

function Rewrite({ sessionId, choice }: Omit<Props, 'plan'>) {
  const draft = useDraft(sessionId);
  const hasWriter = reviewersAmong(useWorkspace().agents ?? []).length > 0;
  const isEdited = draft.message !== undefined || !!draft.request || Object.keys(draft.commits).length > 0;
  const latest = useRef(draft);
  useEffect(() => void (latest.current = draft), [draft]);
  const running = useRef<AbortController>(null);
  useEffect(() => () => running.current?.abort(), []);

  /** What the user has typed is one click away. */
  function replace(next: typeof draft | undefined, news: string) {
    const typed = latest.current;
    setDraft(sessionId, next);
    showSuccess(news, { label: 'Undo', run: () => setDraft(sessionId, typed) });
  }
  const write = useMutation({
    mutationFn: async () => {
      const { signal } = (running.current = new AbortController());
      const { message, messages, request } = await api.landing.write(
        { sessionId, ...choice, fetch: false },
        { signal },
      );
      replace({ message, commits: messages, request: request ?? undefined }, 'An agent has written the messages');
    },
  });
  if (!hasWriter && !isEdited) return null;
  return (
    <>
      <div className="-mt-2 flex justify-end gap-1">
        {isEdited && (
          <Button variant="quiet" onClick={() => replace(undefined, 'Drafted again from the prompts')}>
            Draft it again
          </Button>
        )}
        {hasWriter && (
          <Button variant="quiet" icon={PenLine} pending={write.isPending} onClick={() => mutateOnce(write)}>
            Have an agent write it
          </Button>
        )}
      </div>
      {write.error && <Note tone="error">{write.error.message}</Note>}
    </>
  );
}
