import { implement } from '@orpc/server';
import { contract } from '../../../shared/contract';
import { UserGit } from '../../git/user-git';
import { removeProject } from '../../sessions/lifecycle/remove-project';
import type { Services } from '../services';

export function projectRoutes({ projects, sessions }: Services) {
  const api = implement(contract.projects);
  return {
    list: api.list.handler(() => projects.listed()),
    add: api.add.handler(({ input }) => projects.add(input.folder)),
    remove: api.remove.handler(({ input }) => removeProject(projects, sessions, input.projectId)),
    branches: api.branches.handler(({ input }) => UserGit.in(projects.get(input.projectId).root).localBranches()),
  };
}
