import { useQuery } from '@tanstack/react-query';
import type { LandingPlan } from '../../../shared/landing';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { useBranches } from '../../engine/queries';
import { moment } from '../../lib/format';
import { Button } from '../../ui/Button';
import { undoLandingDialog } from './dialogs';
import { ActionRow } from './parts';
import { PullRequestLink } from './PushedDialog';

interface DestinationProps {
  session: Session;
  into: string | undefined;
  push: LandingPlan['push'] | undefined;
  onChange: (into: string) => void;
}

export function Destination({ session: { projectId, branch, ownWorktree }, into, push, onChange }: DestinationProps) {
  const { data: all = [] } = useBranches(projectId);
  const branches = new Set([...(into ? [into] : []), ...all.filter((name) => !ownWorktree || name !== branch)]);
  return (
    <div className="flex items-center gap-2.5">
      <label className="flex shrink-0 items-center gap-2.5 font-medium">
        Into
        <select
          className="field w-44! truncate py-1! font-mono text-sm font-normal"
          value={into ?? ''}
          onChange={(event) => onChange(event.target.value)}
        >
          {!into && <option value="">Branch…</option>}
          {[...branches].map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </label>
      {push && (
        <span title={`${push.remote}/${push.branch}`} className="truncate text-sm text-muted">
          from{' '}
          <span className="font-mono">
            {push.remote}/{push.branch}
          </span>
        </span>
      )}
    </div>
  );
}

export function LastLanding({ session }: { session: Session }) {
  const { data: landings } = useQuery({
    queryKey: ['landing', 'list', session.id],
    queryFn: () => api.landing.list({ sessionId: session.id }),
  });
  const last = landings?.findLast(({ undone }) => !undone);
  if (!last) return null;
  const undo = <Button onClick={() => undoLandingDialog.open({ session })}>Undo that landing…</Button>;
  return (
    <ActionRow action={last.pushed ? <PullRequestLink pushed={last.pushed} /> : undo}>
      {last.pushed ? 'Pushed' : 'Landed'} “<bdi>{last.subject}</bdi>”{' '}
      {last.pushed ? `to ${last.pushed.remote}` : `on ${last.branch}`}, {moment(last.at)}.
    </ActionRow>
  );
}
