import type { UseMutationResult } from '@tanstack/react-query';

/** What a form needs of a mutation. */
export type Mutation = Pick<UseMutationResult<unknown, Error, void>, 'mutate' | 'isPending' | 'error'>;

/** Starts a mutation unless it is running, so that a double click or a second Enter changes nothing twice. */
export function mutateOnce({ mutate, isPending }: Mutation) {
  if (!isPending) mutate();
}
