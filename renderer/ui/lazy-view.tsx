import { useQuery } from '@tanstack/react-query';
import { CircleAlert } from 'lucide-react';
import { chunkQuery, type LoadComponent } from '../lib/chunks';
import { Button } from './Button';
import { EmptyState } from './EmptyState';
import { Loading } from './Loading';

/** A view that loads on first use or, with `preload`, just after the window is drawn. `name` fits "Opening …". */
export function lazyView<Props extends object>(name: string, load: LoadComponent<Props>, { preload = false } = {}) {
  const query = chunkQuery(name, load, preload);
  return function LazyView(props: Props) {
    const { data: View, error } = useQuery(query);
    if (View) return <View {...props} />;
    if (!error) return <Loading fill>Opening {name}…</Loading>;
    return (
      <EmptyState
        icon={CircleAlert}
        title={`Could not load ${name}`}
        actions={<Button onClick={() => location.reload()}>Reload</Button>}
      >
        The engine may have stopped, or been upgraded. A reload keeps your unsent prompts, comments and file edits.
      </EmptyState>
    );
  };
}
