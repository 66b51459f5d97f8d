import { FileDiff } from '@pierre/diffs/react';
import { useCallback, type ReactNode } from 'react';
import type { FileChange } from '../../../shared/snapshots';
import { useAnswer } from '../../engine/calls';
import { compare } from './compare';
import { DIFF_OPTIONS } from './options';

interface Props {
  sessionId: string;
  change: FileChange;
  /** Holds the diff's place until it is read. */
  placeholder: ReactNode;
}

/** Comparing runs on the main thread, in a time that grows with lines added times lines removed. */
const MOST_WORK = 2500 ** 2;

export function FileBody(props: Props) {
  if (props.change.added * props.change.removed <= MOST_WORK) return <Compared {...props} />;
  return <Summary>Too many changes to show here. The command “turnwise diff” prints them.</Summary>;
}

function Summary({ children }: { children: string }) {
  return <p className="p-3 text-muted">{children}</p>;
}

function Compared({ sessionId, change, placeholder }: Props) {
  const { path } = change;
  const before = change.before?.blob;
  const after = change.after?.blob;
  const ask = useCallback(() => compare(sessionId, path, before, after), [sessionId, path, before, after]);
  const answer = useAnswer(ask, { keepPrevious: true });

  if (answer.state === 'loading') return placeholder;
  const shown = answer.state === 'ready' ? answer.value : { summary: answer.message };
  if ('summary' in shown) return <Summary>{shown.summary}</Summary>;
  return <FileDiff fileDiff={shown.diff} options={DIFF_OPTIONS} />;
}
