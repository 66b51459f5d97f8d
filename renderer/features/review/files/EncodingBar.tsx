import { useMemo } from 'react';
import { ENCODINGS } from '../../../../shared/encodings';
import { reportFailure } from '../../../ui/toasts';
import { encodingNote, hasEncodingChoice, pickEncoding, type Diff } from '../../diffs';
import { useDiffContext } from '../store/diff-context';

/** Says how a file that is not plain UTF-8 was read, and offers the other encodings. */
export function EncodingBar({ path, diff }: { path: string; diff: Diff }) {
  const { sessionId } = useDiffContext();
  const shown = useMemo(() => hasEncodingChoice(diff), [diff]);
  if (!shown) return null;
  const { declared } = diff;
  const picked = declared?.by === 'user' ? declared.name : '';
  const labelled = diff.kind === 'text' && diff.labelled;
  // A byte order mark has settled it, and would overrule any choice.
  const settled = diff.kind === 'text' && !declared && !labelled && diff.encodings.every((name) => name !== 'utf-8');
  return (
    <div
      className={`flex min-h-8 items-center gap-3 px-3 py-1 text-sm text-muted ${diff.kind === 'text' ? 'border-b' : 'float-right mt-1'}`}
    >
      <p className={`min-w-0 flex-1 wrap-anywhere ${labelled || declared?.known === false ? 'text-attention' : ''}`}>
        {encodingNote(diff)}
      </p>
      {!settled && (
        <select
          aria-label="Encoding"
          className="field w-44! shrink-0 truncate py-0.5!"
          value={picked}
          onChange={({ target }) => reportFailure(pickEncoding(sessionId, path, target.value || null))}
        >
          <option value="">{picked ? 'Forget my choice' : 'Pick an encoding…'}</option>
          {Object.entries({ ...ENCODINGS, ...(picked && !ENCODINGS[picked] && { [picked]: picked }) }).map(
            ([name, label]) => (
              <option key={name} value={name}>
                {label}
              </option>
            ),
          )}
        </select>
      )}
    </div>
  );
}
