import { ORPCError } from '@orpc/client';
import { useEffect, useState } from 'react';
import { useConnected } from './connection';

/** The engine words its own refusals; any other failure of a call is the socket's. */
export const messageOf = (error: unknown) =>
  error instanceof ORPCError ? error.message : 'The connection to the engine was lost. Try again once it is back.';

export type Loadable<T> = { state: 'loading' } | { state: 'ready'; value: T } | { state: 'failed'; message: string };

/**
 * Asks the engine again whenever `ask` changes or the connection returns. `keepPrevious` shows the last answer
 * meanwhile, for views that follow a moving target. A new `version` asks the same question again.
 */
export function useAnswer<T>(ask: () => Promise<T>, { keepPrevious = false, version = '' } = {}): Loadable<T> {
  const connected = useConnected();
  const [last, setLast] = useState<{ ask: unknown; answer: Loadable<T> }>();
  useEffect(() => {
    if (!connected) return;
    let wanted = true;
    ask().then(
      (value) => wanted && setLast({ ask, answer: { state: 'ready', value } }),
      (error: unknown) => wanted && setLast({ ask, answer: { state: 'failed', message: messageOf(error) } }),
    );
    return () => {
      wanted = false;
    };
  }, [ask, connected, version]);
  return last && (keepPrevious || last.ask === ask) ? last.answer : { state: 'loading' };
}

export interface Action {
  run: () => void;
  pending: boolean;
  error: string | null;
}

/** A change that the user asks for: it runs once at a time, and keeps its refusal for the form to show. */
export function useAction(perform: () => Promise<unknown>): Action {
  const [pending, setPending] = useState(false);
  const [error, setError] = useState<string | null>(null);
  const run = () => {
    if (pending) return;
    setPending(true);
    setError(null);
    perform()
      .catch((cause: unknown) => setError(messageOf(cause)))
      .finally(() => setPending(false));
  };
  return { run, pending, error };
}
