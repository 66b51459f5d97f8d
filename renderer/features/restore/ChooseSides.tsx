import { useState } from 'react';
import type { Conflict, Resolutions } from '../../../shared/snapshots';
import { count } from '../../../shared/words';
import { scrollsByKeys } from '../../lib/scrolling';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { FilePath } from '../../ui/files';
import { Revealed } from '../../ui/Revealed';

type Side = Resolutions[string];

const SIDES: Side[] = ['current', 'restored'];
const LABELS: Record<Side, string> = { current: 'Keep as it is now', restored: 'Take the restored version' };

interface Props {
  title: string;
  conflicts: Conflict[];
  onChosen: (resolutions: Resolutions) => void;
}

export function ChooseSides({ title, conflicts, onChosen }: Props) {
  const [chosen, setChosen] = useState<Resolutions>({});
  const left = conflicts.filter(({ id }) => !chosen[id]).length;
  const chooseAll = (side: Side) => setChosen(Object.fromEntries(conflicts.map(({ id }) => [id, side])));
  const action = { mutate: () => onChosen(chosen), isPending: false, error: null };

  return (
    <Dialog
      title={title}
      description={left > 0 ? `${count(left, 'conflict')} still to settle.` : 'Every conflict has a side.'}
      submit={{ label: 'Preview', action, disabled: left > 0 }}
    >
      {conflicts.length > 1 && (
        <div className="flex gap-2">
          <Button onClick={() => chooseAll('current')}>Keep all as they are</Button>
          <Button onClick={() => chooseAll('restored')}>Restore all</Button>
        </div>
      )}
      {conflicts.map((conflict) => (
        <ConflictCard
          key={conflict.id}
          conflict={conflict}
          side={chosen[conflict.id]}
          onChoose={(side) => setChosen({ ...chosen, [conflict.id]: side })}
        />
      ))}
    </Dialog>
  );
}

function ConflictCard({
  conflict,
  side,
  onChoose,
}: {
  conflict: Conflict;
  side?: Side;
  onChoose: (side: Side) => void;
}) {
  const lines = conflict.kind === 'lines' ? conflict : null;
  return (
    <div
      role="radiogroup"
      aria-label={lines ? `${conflict.path}, line ${lines.line}` : conflict.path}
      className="overflow-hidden rounded-lg border bg-background [contain-intrinsic-size:auto_200px] [content-visibility:auto]"
    >
      <div className="flex h-8 items-center gap-2 border-b bg-panel px-3">
        <FilePath path={conflict.path} />
        {lines && <span className="shrink-0 text-sm text-muted">line {lines.line}</span>}
      </div>
      {lines?.above && <Code text={lines.above} className="py-1 text-muted" />}
      {SIDES.map((each) => (
        <label
          key={each}
          className="block border-l-2 border-l-edge py-1.5 hover:bg-panel has-checked:border-l-accent has-checked:bg-accent/10"
        >
          <span className="flex items-center gap-2 px-2.5 font-medium">
            <input
              type="radio"
              name={conflict.id}
              aria-label={LABELS[each]}
              className="size-3.5 accent-accent outline-offset-2!"
              checked={side === each}
              onChange={() => onChoose(each)}
            />
            {LABELS[each]}
          </span>
          {lines?.[each] ? (
            <Code text={lines[each]} className="-ml-0.5 max-h-44 pt-1" />
          ) : (
            <span className="block pl-8 text-sm text-muted">{describe(conflict, each)}</span>
          )}
        </label>
      ))}
      {lines?.below && <Code text={lines.below} className="py-1 text-muted" />}
    </div>
  );
}

function describe(conflict: Conflict, side: Side) {
  if (conflict.kind === 'lines') return 'No lines.';
  if (!conflict[side]) return side === 'current' ? 'The file stays deleted.' : 'The file is deleted.';
  return side === 'current'
    ? 'The whole file stays, with its later changes.'
    : 'The whole file, without its later changes.';
}

const Code = ({ text, className }: { text: string; className: string }) => (
  <pre ref={scrollsByKeys} className={`overflow-auto pr-3 pl-8.5 font-mono text-sm ${className}`}>
    <Revealed opensFile>{text}</Revealed>
  </pre>
);
