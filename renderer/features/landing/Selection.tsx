import { useState } from 'react';
import type { LandingPlan } from '../../../shared/landing';
import { count } from '../../../shared/words';
import { Choice } from '../../ui/fields';
import { ChangeSummary, RowList } from '../../ui/files';
import type { LandChoice } from './choice';

type Chosen = Pick<LandChoice, 'only' | 'turns'>;

interface Props extends Chosen {
  choices: LandingPlan['choices'];
  onChange: (chosen: Chosen) => void;
}

const BY = [
  { value: 'files', label: 'By file' },
  { value: 'turns', label: 'By turn' },
];

/** Undefined once all are ticked again. */
function toggled<Item>(all: Item[], chosen: Item[] | undefined, item: Item) {
  const next = all.filter((one) => (chosen?.includes(one) ?? true) !== (one === item));
  return next.length < all.length ? next : undefined;
}

/** Ticks the files or the turns that land. */
export function Selection({ choices: { files, turns: allTurns }, only, turns, onChange }: Props) {
  const [by, setBy] = useState('files');
  // Each way of choosing keeps its ticks while the other is in use.
  const [other, setOther] = useState<Chosen>({ only: undefined, turns: undefined });
  const paths = files.map(({ path }) => path);
  const numbers = allTurns.map(({ n }) => n);
  return (
    <div className="flex flex-col gap-1.5">
      {allTurns.length > 1 && (
        <Choice
          label="What to choose"
          options={BY}
          value={by}
          onChange={(next) => {
            setBy(next);
            setOther({ only, turns });
            onChange(other);
          }}
        />
      )}
      {by === 'files' ? (
        <RowList label="Files to land" items={files}>
          {(file) => (
            <label className="flex min-w-0 flex-1 items-center gap-2">
              <input
                type="checkbox"
                className="checkbox"
                checked={only?.includes(file.path) ?? true}
                onChange={() => onChange({ only: toggled(paths, only, file.path) })}
              />
              <ChangeSummary change={file} />
            </label>
          )}
        </RowList>
      ) : (
        <RowList label="Turns to land" items={allTurns}>
          {({ n, subject, from }) => (
            <label className="flex min-w-0 flex-1 items-center gap-2">
              <input
                type="checkbox"
                className="checkbox"
                checked={turns?.includes(n) ?? true}
                onChange={() => onChange({ turns: toggled(numbers, turns, n) })}
              />
              <span className="shrink-0 text-sm text-muted">{from ? 'Brought over' : `Turn ${n}`}</span>
              <bdi className="truncate">{subject}</bdi>
              {from && <bdi className="ml-auto max-w-1/2 shrink-0 truncate text-sm text-muted">{from}</bdi>}
            </label>
          )}
        </RowList>
      )}
      <p className="text-sm text-muted">
        {only
          ? `${count(paths.length - only.length, 'file')} will stay in the session.`
          : turns
            ? `${count(numbers.length - turns.length, 'turn')}, and any edits outside a turn, will stay in the session.`
            : (other.only ?? other.turns)
              ? `Everything lands. What you unticked by ${other.only ? 'file' : 'turn'} does not count here.`
              : 'What you do not tick stays in the session.'}
      </p>
    </div>
  );
}
