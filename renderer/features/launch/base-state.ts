import { useQuery } from '@tanstack/react-query';
import { count } from '../../../shared/words';
import type { BaseState } from '../../../shared/workspace';
import { api } from '../../engine/connection';

/** Undefined also for a base that is only half typed. */
export const useBaseState = (projectId: string, base: string | undefined, enabled = true): BaseState | undefined =>
  useQuery({
    queryKey: ['projects', 'baseState', projectId, base],
    queryFn: () => api.projects.baseState({ projectId, base }),
    enabled,
  }).data;

export const behindText = ({ commits, upstream }: NonNullable<BaseState['behind']>) =>
  `The base is ${count(commits, 'commit')} behind ${upstream}.`;
