import { useQuery } from '@tanstack/react-query';
import { useLayoutEffect, useRef } from 'react';
import { api } from '../../engine/connection';
import { messageOf } from '../../lib/errors';

const LIVE_EVERY_MS = 400;

/** Shows the end of the text, where a failure is told, and follows it until the user scrolls away. */
export function Output({ name, text, empty }: { name: string; text: string; empty: string }) {
  const box = useRef<HTMLPreElement>(null);
  const following = useRef(true);
  useLayoutEffect(() => {
    if (text && following.current) box.current!.scrollTop = box.current!.scrollHeight;
  }, [text]);
  return (
    <pre
      ref={box}
      role="log"
      aria-live="off"
      aria-label={`Output of ${name}`}
      tabIndex={0}
      dir="ltr"
      className="max-h-56 overflow-y-auto border-t bg-panel px-3 py-2 font-mono text-sm whitespace-pre-wrap wrap-anywhere"
      onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
        following.current = scrollHeight - scrollTop - clientHeight < 8;
      }}
    >
      {text.trimEnd() || <span className="font-sans text-muted italic">{empty}</span>}
    </pre>
  );
}

export function LiveOutput({ sessionId, name }: { sessionId: string; name: string }) {
  const { data = '' } = useQuery({
    queryKey: ['checks', 'liveOutput', sessionId, name],
    queryFn: () => api.checks.liveOutput({ sessionId }),
    refetchInterval: LIVE_EVERY_MS,
  });
  return <Output name={name} text={data} empty="No output yet." />;
}

export const useResult = (sessionId: string, n: number) =>
  useQuery({ queryKey: ['checks', 'result', sessionId, n], queryFn: () => api.checks.result({ sessionId, n }) });

export function StoredOutput({ sessionId, name, n }: { sessionId: string; name: string; n: number }) {
  const result = useResult(sessionId, n);
  if (result.status === 'success') return <Output name={name} text={result.data.output} empty="It printed nothing." />;
  return (
    <Output name={name} text="" empty={result.status === 'error' ? messageOf(result.error) : 'Reading the output…'} />
  );
}
