import { usePrefetchQuery, useQuery } from '@tanstack/react-query';
import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { CHUNK_ADVICE, chunkQuery, type LoadComponent } from '../lib/chunks';
import { Button } from './Button';
import { EmptyState } from './EmptyState';
import { Loading } from './Loading';
import { useMissedTyping } from './missed-typing';

/** A view whose code loads on first use, or once `usePreload` is called. `name` fits "Opening …". */
export function lazyView<Props extends object>(name: string, load: LoadComponent<Props>) {
  const query = chunkQuery(name, load);
  function LazyView(props: Props) {
    const { data: View, error, refetch } = useQuery(query);
    if (View) return <View {...props} />;
    return error ? (
      <NotLoaded name={name} onRetry={() => void refetch()} />
    ) : (
      <LoadingView>Opening {name}…</LoadingView>
    );
  }
  return Object.assign(LazyView, { usePreload: () => usePrefetchQuery(query) });
}

/** Stands in for a view that the user may already be typing for. */
export function LoadingView({ children }: { children: ReactNode }) {
  useMissedTyping();
  return <Loading fill>{children}</Loading>;
}

export function NotLoaded({ name, onRetry }: { name: string; onRetry: () => void }) {
  return (
    <EmptyState
      icon={CircleAlert}
      title={`Could not load ${name}`}
      actions={
        <>
          <Button onClick={onRetry}>Try again</Button>
          <Button onClick={() => location.reload()}>Reload</Button>
        </>
      }
    >
      {CHUNK_ADVICE} A reload keeps your unsent prompts, comments and file edits.
    </EmptyState>
  );
}
