import { useEffect, useEffectEvent } from 'react';
import { useConnected } from './connection';

/**
 * Follows a stream of the engine while the caller is mounted. It starts again when `subject` changes or the connection
 * returns. A lost connection has a notice of its own, so most callers need no `onFailure`.
 */
export function useStream<T>(
  subject: string,
  open: (options: { signal: AbortSignal }) => AsyncIterable<T> | Promise<AsyncIterable<T>>,
  onValue: (value: T) => void,
  onFailure?: (error: unknown) => void,
) {
  const connected = useConnected();
  const follow = useEffectEvent(async (signal: AbortSignal) => {
    try {
      for await (const value of await open({ signal })) if (!signal.aborted) onValue(value);
    } catch (error) {
      if (!signal.aborted) onFailure?.(error);
    }
  });
  useEffect(() => {
    if (!connected) return;
    const stop = new AbortController();
    void follow(stop.signal);
    return () => stop.abort();
  }, [subject, connected]);
}
