import { useQuery } from '@tanstack/react-query';
import { CircleAlert } from 'lucide-react';
import { CHUNK_ADVICE, chunkQuery, type LoadComponent } from '../lib/chunks';
import { Button } from './Button';
import { EmptyState } from './EmptyState';
import { Loading } from './Loading';

/** A view whose code loads on first use. `name` fits "Opening …". */
export function lazyView<Props extends object>(name: string, load: LoadComponent<Props>) {
  const query = chunkQuery(name, load);
  return function LazyView(props: Props) {
    const { data: View, error, refetch } = useQuery(query);
    if (View) return <View {...props} />;
    return error ? <NotLoaded name={name} onRetry={() => void refetch()} /> : <Loading fill>Opening {name}…</Loading>;
  };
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
