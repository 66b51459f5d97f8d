import { GitMerge, Layers, PenLine, Scissors } from 'lucide-react';
import { useState } from 'react';
import type { FileChange, MergedPlace } from '../../../shared/snapshots';
import { count, sourceList } from '../../../shared/words';
import { Button } from '../../ui/Button';
import { FilePath } from '../../ui/files';
import { DiffLine, SmallDiff } from '../diffs';

const AT_ONCE = 20;

const SETTLED = {
  merged: { Icon: GitMerge, says: (work: string) => `Needed the finer merge with ${work}` },
  kept: { Icon: Layers, says: (work: string) => `Keeps the work of ${work}` },
  'taken-out': { Icon: Scissors, says: (work: string) => `Takes out work of ${work}` },
  written: { Icon: PenLine, says: (work: string) => `New text for the conflict with ${work}` },
};

interface Props {
  sessionId: string;
  places: MergedPlace[];
  changes: FileChange[];
  isPick: boolean;
}

type CardProps = Pick<Props, 'sessionId' | 'isPick'> & { place: MergedPlace; change?: FileChange };

/** The places where a restore meets later work, and how each is settled. */
export function Places({ sessionId, places, changes, isPick }: Props) {
  const [shown, setShown] = useState(AT_ONCE);
  return (
    <div className="flex flex-col gap-2">
      <h3 className="-mb-0.5 font-medium">
        {count(places.length, 'place')} where it meets {isPick ? 'this session’s' : 'later'} work
      </h3>
      {places.slice(0, shown).map((place, index) => (
        <MergedPlaceCard
          key={index}
          sessionId={sessionId}
          place={place}
          isPick={isPick}
          change={changes.find(({ path }) => path === place.path)}
        />
      ))}
      {places.length > shown && <Button onClick={() => setShown(shown * 5)}>Show more places</Button>}
    </div>
  );
}

function MergedPlaceCard({ sessionId, place, change, isPick }: CardProps) {
  const { path, line, how, by, diff, laterLinesLost } = place;
  const { Icon, says } = SETTLED[how];
  const lines = diff.split(/\r?\n/).filter(Boolean);
  return (
    <article
      aria-label={line > 0 ? `${path}, line ${line}` : path}
      className="overflow-hidden rounded-lg border bg-background"
    >
      <header className="flex min-h-8 flex-wrap items-center gap-x-2 bg-panel px-3 py-1 text-sm">
        <FilePath path={path} />
        {line > 0 && <span className="text-muted">line {line}</span>}
        <span
          className={`ml-auto flex items-center gap-1.5 ${how === 'taken-out' || laterLinesLost > 0 ? 'text-attention' : 'text-muted'}`}
        >
          <Icon />
          {says(sourceList(by) || (isPick ? 'this session' : 'later changes'))}
          {laterLinesLost > 0 && ` · loses ${count(laterLinesLost, 'line')}`}
        </span>
      </header>
      <div className="border-t py-1 empty:hidden">
        {line === 0 && !diff && change && (
          <SmallDiff sessionId={sessionId} change={change} whenCut="The rest is too long to show here." />
        )}
        {lines.map((text, index) => (
          <DiffLine
            key={index}
            kind={text.startsWith('-') ? 'removed' : text.startsWith('+') ? 'added' : 'unchanged'}
            text={text.replace(/^[-+ ]/, '')}
            opensFile
          />
        ))}
      </div>
    </article>
  );
}
