import { useMutation, useQuery } from '@tanstack/react-query';
import { Wrench } from 'lucide-react';
import { Fragment, useState } from 'react';
import type { Proposal } from '../../../shared/proposal';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { mutateOnce } from '../../lib/mutation';
import { scrollsByKeys } from '../../lib/scrolling';
import { Button } from '../../ui/Button';
import { focusView } from '../../ui/focus';
import { Note } from '../../ui/Note';
import { reportFailure } from '../../ui/toasts';
import { CommandText, useChecks } from '../checks';
import { runSetup } from './actions';

const rowsOf = ({ copy, setup, checks }: Proposal) => [
  ...(copy.length > 0 ? [{ name: 'Copy', texts: copy }] : []),
  { name: 'Set up', texts: [setup] },
  ...(checks.length > 0 ? [{ name: 'Check', texts: checks.map((check) => check.run) }] : []),
];

/** Offers a whole `.turnwise.json` for a project whose worktrees would have nothing installed. */
export function ProposalCard({ session }: { session: Session }) {
  const { projectId } = session;
  const config = useChecks(session.id)?.config;
  const wanted = !!config && !config.setup && session.ownWorktree;
  const { data: proposal, refetch } = useQuery({
    queryKey: ['proposal', projectId, config?.fingerprint],
    queryFn: () => api.proposal.get({ projectId }),
    enabled: wanted,
  });
  const [run, setRun] = useState<string>();
  const adopt = useMutation({
    mutationFn: async () => {
      await api.proposal.adopt({ projectId, fingerprint: proposal!.fingerprint, run });
      runSetup(session);
      focusView();
    },
    onError: () => refetch(),
  });
  if (!wanted || !proposal) return null;
  const decline = () =>
    reportFailure(
      api.proposal
        .decline({ projectId })
        .then(() => refetch())
        .then(focusView),
    );

  return (
    <section aria-label="Proposed set-up" className="flex shrink-0 flex-col gap-2 border-b bg-panel px-3.5 py-2.5">
      <div className="flex items-center gap-2">
        <Wrench className="text-accent" />
        <h2 className="min-w-0 flex-1">
          <span className="font-medium">This project has no set-up for new worktrees.</span>{' '}
          <span className="text-muted">
            Its files suggest this <code className="text-sm">.turnwise.json</code>:
          </span>
        </h2>
        <Button variant="quiet" onClick={decline}>
          No thanks
        </Button>
        <Button variant="primary" pending={adopt.isPending} onClick={() => mutateOnce(adopt)}>
          Save, trust and set up
        </Button>
      </div>
      <dl
        ref={scrollsByKeys}
        className="grid max-h-32 grid-cols-[auto_1fr] items-baseline gap-x-4 gap-y-1 overflow-y-auto pl-5.5"
      >
        {rowsOf(proposal).map(({ name, texts }) => (
          <Fragment key={name}>
            <dt className="text-sm text-muted">{name}</dt>
            <dd className="flex min-w-0 flex-wrap gap-1">
              {texts.map((text) => (
                <CommandText key={text} className="rounded border bg-background px-1.5">
                  {text}
                </CommandText>
              ))}
            </dd>
          </Fragment>
        ))}
        {!config.run && (
          <>
            <dt className="text-sm text-muted">Run</dt>
            <dd className="flex min-w-0 items-baseline gap-2 p-0.5">
              <input
                aria-label="Command that runs the app"
                spellCheck={false}
                placeholder="No server was found. Type its command"
                className="field h-6 max-w-md min-w-0 flex-1 px-1.5! py-0! font-mono text-sm"
                value={run ?? proposal.run ?? ''}
                onChange={(event) => setRun(event.target.value)}
              />
              <span className="text-sm text-muted">Each session has its own $PORT.</span>
            </dd>
          </>
        )}
      </dl>
      {adopt.error && <Note tone="error">{adopt.error.message}</Note>}
    </section>
  );
}
