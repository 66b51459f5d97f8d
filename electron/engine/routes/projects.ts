import { implement } from '@orpc/server';
import { contract } from '../../../shared/contract';
import { UserGit } from '../../git';
import { listPackages } from '../../projects';
import { baseStateOf, removeProject, type Core } from '../../sessions';

export function projectRoutes({ projects, sessions }: Core) {
  const api = implement(contract.projects);
  return {
    list: api.list.handler(() => projects.listed()),
    add: api.add.handler(({ input }) => projects.add(input.folder)),
    remove: api.remove.handler(({ input }) => removeProject(projects, sessions, input.projectId)),
    branches: api.branches.handler(({ input }) => UserGit.in(projects.get(input.projectId).root).localBranches()),
    baseState: api.baseState.handler(({ input }) => baseStateOf(projects, input)),
    packages: api.packages.handler(({ input }) => listPackages(projects.get(input.projectId).root)),
  };
}
