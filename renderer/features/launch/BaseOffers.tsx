import { count } from '../../../shared/words';
import type { BaseState } from '../../../shared/workspace';
import { Button } from '../../ui/Button';
import { Checkbox } from '../../ui/fields';
import { behindText } from './base-state';

interface Props {
  state: BaseState | undefined;
  withChanges: boolean;
  onChange: (change: { base?: string; withChanges: boolean }) => void;
}

/** In a form: what the chosen base lacks, and the ways to have it. */
export function BaseOffers({ state, withChanges, onChange }: Props) {
  if (!state) return null;
  const { behind, uncommitted } = state;
  return (
    <>
      {behind && (
        <div className="flex items-center gap-2">
          <p className="min-w-0 flex-1 text-attention wrap-anywhere">{behindText(behind)}</p>
          <Button onClick={() => onChange({ base: behind.upstream, withChanges: false })}>Start from that</Button>
        </div>
      )}
      {uncommitted > 0 && (
        <Checkbox
          label="Take uncommitted changes along"
          checked={withChanges}
          onChange={(on) => onChange({ withChanges: on })}
        >
          Your checkout has changes to {count(uncommitted, 'file')}. They are copied, and stay there too.
        </Checkbox>
      )}
    </>
  );
}
