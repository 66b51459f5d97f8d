import { implement } from '@orpc/server';
import { setTimeout as delay } from 'node:timers/promises';
import { version } from '../../../package.json';
import { contract } from '../../../shared/contract';
import { preferences } from '../../../shared/settings';
import { listedSessions } from './sessions';
import type { CallContext } from '../../server/connection';
import type { Services } from '../services';

/** Changes that come within this time of one another reach a client as one. */
const FRAME_MS = 16;
/** With hundreds of sessions, describing them must not take the time of the terminals. */
const REST_RATIO = 10;

export function engineRoutes(services: Services) {
  const { context, projects, sessions, retention } = services;
  const { agents, changes, environments, settings, stores } = context;
  const api = implement(contract.engine).$context<CallContext>();
  const problems = () => [projects.git?.problem, settings.problem, ...stores.problems].flatMap((each) => each ?? []);

  return {
    watch: api.watch.handler(async function* ({ signal }) {
      void projects.refreshBranches();
      let sent = '';
      for await (const _ of changes.watch(signal)) {
        const began = performance.now();
        const overQuota = retention.overQuota.filter((id) => projects.isListed(id));
        const workspace = {
          projects: projects.listed(),
          sessions: listedSessions(services),
          agents: agents.agents,
          problems: problems(),
          overQuota,
          preferences: preferences.parse(settings.values),
        };
        const text = JSON.stringify(workspace);
        const rest = Math.max(FRAME_MS, (performance.now() - began) * REST_RATIO);
        if (text !== sent) yield workspace;
        sent = text;
        await delay(rest);
      }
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
        return { version, dataFolder: context.data.root, git, agents: found, problems: problems() };
      },
    ),
    findAgents: api.findAgents.handler(() => agents.search()),
    setTheme: api.setTheme.handler(({ input }) => {
      if (context.display.theme === input) return;
      context.display.theme = input;
      for (const terminal of sessions.list().flatMap(({ run, shell }) => [run?.terminal, shell.terminal]))
        terminal?.screen.themeChanged();
    }),
    stop: api.stop.handler(() => services.stop()),
  };
}
