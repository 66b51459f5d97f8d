import { implement } from '@orpc/server';

import { version } from '../../../package.json';
import { contract } from '../../../shared/contract';
import type { Features } from '../../features/all';
import type { CallContext, Core } from '../../sessions';
import { problemsOf, watchWorkspace } from './workspace';

export function engineRoutes(core: Core, features: Features, stop: () => void) {
  const { context, projects, sessions } = core;
  const { agents, environments } = context;
  const api = implement(contract.engine).$context<CallContext>();

  return {
    watch: api.watch.handler(({ input, signal }) => {
      void projects.refreshBranches();
      return watchWorkspace(core, features, !!input?.onlyOpen, signal);
    }),
    introduce: api.introduce.handler(({ input, context: { connection } }) => {
      connection.caller ??= input;
    }),
    doctor: api.doctor.handler(
      async ({
        context: {
          connection: { caller },
        },
      }) => {
        const env = await environments.of(caller, caller ? [caller.cwd] : []);
        const [git, found] = await Promise.all([projects.checkGit(), agents.diagnose(env)]);
        return { version, dataFolder: context.data.root, git, agents: found, problems: problemsOf(core) };
      },
    ),
    findAgents: api.findAgents.handler(() => agents.search()),
    permissionModes: api.permissionModes.handler(async ({ input }) =>
      Object.keys(await agents.permissionModes(await agents.launchable(input.agent, await environments.of(null)))),
    ),
    models: api.models.handler(async ({ input }) =>
      agents.models(await agents.launchable(input.agent, await environments.of(null))),
    ),
    setTheme: api.setTheme.handler(({ input }) => {
      if (context.display.theme === input) return;
      context.display.theme = input;
      for (const terminal of sessions.active().flatMap(({ run, beside }) => [run?.terminal, ...beside.terminals]))
        terminal?.screen.themeChanged();
    }),
    stop: api.stop.handler(stop),
  };
}
