import { useMutation } from '@tanstack/react-query';
import { ExternalLink } from 'lucide-react';
import type { Landing } from '../../../shared/landing';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { Dialog } from '../../ui/Dialog';
import { Note } from '../../ui/Note';

interface Props {
  session: Session;
  into: string | undefined;
  pushed: NonNullable<Landing['pushed']>;
  notes: string[];
}

export function PushedDialog({ session, into, ...first }: Props) {
  const retry = useMutation({ mutationFn: () => api.landing.openRequest({ sessionId: session.id, mode: 'pr', into }) });
  const pushed = { ...first.pushed, ...retry.data };
  const notes = retry.data ? [retry.data.note ?? []].flat() : first.notes;
  return (
    <Dialog
      title={pushed.opened ? 'The pull request is open' : 'The branch is pushed'}
      description={`The work is on ${pushed.remote}/${pushed.branch}.`}
      cancelLabel="Close"
      submit={pushed.opened ? undefined : { label: 'Try gh again', variant: 'plain', action: retry }}
    >
      {notes.map((note) => (
        <Note key={note} tone="info">
          {note}
        </Note>
      ))}
      {pushed.url && (
        <div className="flex flex-col items-start gap-1 rounded-lg border bg-background px-3 py-2">
          <PullRequestLink pushed={pushed} />
          <span className="font-mono text-sm text-muted select-all wrap-anywhere">{pushed.url}</span>
        </div>
      )}
    </Dialog>
  );
}

export function PullRequestLink({ pushed: { url, opened } }: { pushed: NonNullable<Landing['pushed']> }) {
  if (!url) return null;
  return (
    <a
      href={url}
      target="_blank"
      rel="noreferrer"
      className="flex shrink-0 items-center gap-1.5 font-medium text-accent hover:underline"
    >
      {opened ? 'View the pull request' : 'Open a pull request'}
      <ExternalLink />
    </a>
  );
}
