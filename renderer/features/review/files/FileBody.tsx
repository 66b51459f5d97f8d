import { useState, type ReactNode } from 'react';
import type { FileChange } from '../../../../shared/snapshots';
import { messageOf } from '../../../lib/errors';
import { byteSize } from '../../../lib/format';
import { Loading } from '../../../ui/Loading';
import { Images, imageType } from '../diff/Images';
import { Lines } from '../diff/Lines';
import { LINE_HEIGHT, useDiff, type Diff } from '../../diffs';
import { useDiffContext } from '../store/diff-context';
import { EncodingBar } from './EncodingBar';

/** A guess, for a body that has not been read. */
export const bodyHeight = ({ added, removed }: FileChange) => (added + removed + 8) * LINE_HEIGHT;

export function FileBody({ change }: { change: FileChange }) {
  if (change.before?.blob === change.after?.blob) return <Summary>Its content is unchanged.</Summary>;
  const type = imageType(change);
  return (
    <>
      {type && <Images change={change} type={type} />}
      {(!type || type.includes('svg')) && <Compared change={change} />}
    </>
  );
}

function Summary({ children }: { children: ReactNode }) {
  return <p className="px-3 py-2.5 text-muted">{children}</p>;
}

function Compared({ change: wanted }: { change: FileChange }) {
  const result = useDiff(useDiffContext().sessionId, wanted);
  // While a running turn changes the file, the last version stays until the next is read.
  const [shown, setShown] = useState<{ change: FileChange; diff: Diff }>();
  if (result.status === 'success' && (shown?.diff !== result.data || shown.change !== wanted)) {
    setShown({ change: wanted, diff: result.data });
  }

  if (result.status === 'error') return <Summary>{messageOf(result.error)}</Summary>;
  if (!shown) {
    return (
      <div className="p-3" style={{ height: bodyHeight(wanted) }}>
        <Loading>Comparing…</Loading>
      </div>
    );
  }
  const { change, diff } = shown;
  return (
    <>
      <EncodingBar path={change.path} diff={diff} />
      <Content change={change} diff={diff} />
    </>
  );
}

function Content({ change, diff }: { change: FileChange; diff: Diff }) {
  if (diff.kind !== 'text') {
    const sizes = diff.bytes.map(byteSize).join(' → ');
    return <Summary>{`${diff.kind === 'binary' ? 'Binary file' : 'Too large to show'}, ${sizes}.`}</Summary>;
  }
  if (diff.before.length + diff.after.length === 0) return <Summary>Empty file.</Summary>;
  if (diff.hunks.length === 0) return <Summary>Its text is unchanged.</Summary>;
  return (
    <>
      <Lines change={change} diff={diff} />
      {diff.partial && (
        <div className="p-3">
          <Loading>Reading the rest…</Loading>
        </div>
      )}
    </>
  );
}
