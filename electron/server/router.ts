import { implement, onError, ORPCError, ValidationError } from '@orpc/server';
import { setTimeout as delay } from 'node:timers/promises';
import { version } from '../../package.json';
import { contract } from '../../shared/contract';
import { editableSettings, preferences } from '../../shared/settings';
import type { Attention } from '../attention/attention';
import { agentEntries, editsOfAgents } from '../agents/agent-settings';
import type { Memories } from '../memory/memories';
import type { Overlaps } from '../overlaps/overlaps';
import { messageOf, Refusal } from '../refusal';
import { closeSession } from '../sessions/close';
import type { Context } from '../sessions/context';
import { endTurn, startTurn } from '../sessions/manual-turns';
import type { Projects } from '../sessions/projects';
import { localBranches } from '../sessions/repository';
import { restore } from '../sessions/restore';
import { snapshotsOf } from '../sessions/restore-plan';
import { resumeSession, resumeSuspended, retrySetup } from '../sessions/resume';
import type { Retention } from '../sessions/retention';
import type { Sessions } from '../sessions/sessions';
import { turnOfPrompt, untilSettled } from '../sessions/waiting';
import type { Tasks } from '../tasks/tasks';
import type { Goals } from '../verify/goal/goals';
import { bisectRoutes } from './bisect-routes';
import type { Reviews } from '../verify/reviewer/reviews';
import { checksRoutes } from './checks-routes';
import { filesRoutes } from './files-routes';
import { landingRoutes } from './landing-routes';
import { memoryRoutes } from './memory-routes';
import { reviewRoutes } from './review-routes';
import { reviewerRoutes } from './reviewer-routes';
import { terminalRoutes } from './terminal-routes';
import { taskRoutes } from './task-routes';

export interface Services {
  context: Context;
  projects: Projects;
  sessions: Sessions;
  retention: Retention;
  goals: Goals;
  attention: Attention;
  reviews: Reviews;
  memories: Memories;
  overlaps: Overlaps;
  tasks: Tasks;
  stop(): void;
}

/** Changes that come within this time of one another reach a client as one. */
const FRAME_MS = 16;
/** With hundreds of sessions, describing them must not take the time of the terminals. */
const REST_RATIO = 10;

/** oRPC hides the message of any error but its own. */
function explain(error: unknown): never {
  if (error instanceof ORPCError && error.cause instanceof ValidationError) {
    throw new ORPCError('BAD_REQUEST', { message: error.cause.issues.map(({ message }) => message).join(' ') });
  }
  if (error instanceof Refusal) throw new ORPCError('CONFLICT', { message: error.message });
  if (!(error instanceof Error && error.name === 'AbortError')) console.error(error);
  throw new ORPCError('INTERNAL_SERVER_ERROR', { message: `Turnwise failed: ${messageOf(error)}` });
}

export function createRouter(services: Services) {
  const { context, projects, sessions, retention } = services;
  const { agents, changes, settings, stores } = context;
  const api = implement(contract).use(onError(explain));
  const of = ({ sessionId }: { sessionId: string }) => sessions.get(sessionId);
  const views = () => sessions.list().map((session) => session.view());
  const problems = () => [projects.git?.problem, settings.problem, ...stores.problems].flatMap((each) => each ?? []);

  return api.router({
    engine: {
      watch: api.engine.watch.handler(async function* ({ signal }) {
        void projects.refreshBranches();
        let sent = '';
        for await (const _ of changes.watch(signal)) {
          const began = performance.now();
          const { overQuota } = retention;
          const workspace = {
            projects: projects.list(),
            sessions: views(),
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
      doctor: api.engine.doctor.handler(async () => {
        const [git, found] = await Promise.all([projects.checkGit(), agents.diagnose()]);
        return { version, dataFolder: context.data.root, git, agents: found, problems: problems() };
      }),
      findAgents: api.engine.findAgents.handler(() => agents.search()),
      setTheme: api.engine.setTheme.handler(({ input }) => {
        if (context.display.theme === input) return;
        context.display.theme = input;
        for (const terminal of sessions.list().flatMap(({ run, shell }) => [run?.terminal, shell.terminal]))
          terminal?.screen.themeChanged();
      }),
      stop: api.engine.stop.handler(() => services.stop()),
    },

    settings: {
      // Parsing leaves out the agents' settings, which can hold keys.
      get: api.settings.get.handler(() => editableSettings.parse(settings.values)),
      agents: api.settings.agents.handler(() => agentEntries(settings.values)),
      update: api.settings.update.handler(async ({ input: { agents: edited, ...patch } }) => {
        const values = settings.update(patch, editsOfAgents(settings.values, edited));
        await Promise.all([agents.reread(), retention.measure()]);
        return editableSettings.parse(values);
      }),
    },

    preferences: {
      get: api.preferences.get.handler(() => preferences.parse(settings.values)),
      update: api.preferences.update.handler(({ input }) => void settings.update(input)),
    },

    projects: {
      list: api.projects.list.handler(() => projects.list()),
      add: api.projects.add.handler(({ input }) => projects.add(input.folder)),
      branches: api.projects.branches.handler(({ input }) => localBranches(projects.get(input.projectId).root)),
    },

    sessions: {
      list: api.sessions.list.handler(() => sessions.reconcile().then(views)),
      create: api.sessions.create.handler(async ({ input }) => (await sessions.create(input)).view()),
      rename: api.sessions.rename.handler(({ input }) => of(input).update({ name: input.name, named: true })),
      pin: api.sessions.pin.handler(async ({ input }) => {
        const session = of(input);
        await session.operations.run(() => session.store().then(() => session.update({ pinned: input.pinned })));
      }),
      close: api.sessions.close.handler(({ input }) => closeSession(sessions, of(input), input)),
      resume: api.sessions.resume.handler(async ({ input }) => {
        await resumeSession(context, sessions, of(input));
        return of(input).view();
      }),
      resumeSuspended: api.sessions.resumeSuspended.handler(({ input }) =>
        resumeSuspended(context, sessions, input.first),
      ),
      look: api.sessions.look.handler(({ input, signal }) => services.attention.look(input.sessionIds, signal)),
      wait: api.sessions.wait.handler(async ({ input, signal }) => {
        await untilSettled(changes, of(input), signal);
        return of(input).view();
      }),
    },

    setup: {
      run: api.setup.run.handler(({ input }) => retrySetup(context, sessions, of(input)).then(() => of(input).view())),
      cancel: api.setup.cancel.handler(({ input }) => of(input).setup.cancel()),
      dismiss: api.setup.dismiss.handler(({ input }) => of(input).update({ setup: null })),
      output: api.setup.output.handler(({ input }) => of(input).setup.output()),
    },

    terminal: {
      ...terminalRoutes(sessions),
      keys: api.terminal.keys.handler(({ input }) => of(input).liveRun().keyboard.press(Buffer.from(input.text))),
      screen: api.terminal.screen.handler(async ({ input }) => {
        const saved = !of(input).run && (await of(input).lastScreen.read());
        if (saved) return saved.lines.join('\n').trimEnd();
        const { screen } = (of(input).run ?? of(input).liveRun()).terminal;
        await screen.settled();
        return screen.lines().join('\n').trimEnd();
      }),
    },

    queue: {
      add: api.queue.add.handler(({ input }) => {
        const session = of(input);
        if (session.state !== 'starting') session.liveRun();
        const { projectId, agent } = session.row;
        if (input.verify && agent === 'shell') throw new Refusal('A shell session has no agent to ask for the checks.');
        const queued = session.queue.addOwn(
          input.verify ? context.configs.withSelfCheck(projectId, input.text) : input.text,
        );
        if (input.release) session.queue.release(queued.id);
        return queued;
      }),
      turn: api.queue.turn.handler(({ input, signal }) => turnOfPrompt(changes, of(input), input.id, signal)),
      release: api.queue.release.handler(({ input }) => of(input).queue.release(input.id)),
      discard: api.queue.discard.handler(({ input }) => of(input).queue.discard(input.id)),
    },

    turns: {
      list: api.turns.list.handler(({ input }) =>
        input.last ? of(input).timeline.lastTurns(input.last) : of(input).timeline.turns(),
      ),
      watch: api.turns.watch.handler(({ input, signal }) => of(input).timeline.watch(signal)),
      start: api.turns.start.handler(({ input }) => startTurn(of(input), input.prompt)),
      end: api.turns.end.handler(({ input }) => endTurn(of(input))),
      patch: api.turns.patch.handler(async ({ input }) => {
        const store = await of(input).store();
        const span = snapshotsOf(of(input).timeline.turn(input.n));
        const { extraFolder: root } = input;
        const part = async (id: string) => (root ? (await store.extras(id)).get(root) : id);
        const [pre, post] = [await part(span.pre), await part(span.post)];
        if (!pre || !post) throw new Refusal(`Turn ${input.n} did not record ${root}.`);
        return (await store.patch(pre, post)).toString('base64');
      }),
    },

    review: reviewRoutes(context, sessions),
    files: filesRoutes(context, sessions),
    bisect: bisectRoutes(context, sessions, explain),
    reviewer: reviewerRoutes(services.reviews, sessions),
    landing: landingRoutes(context, sessions),
    checks: checksRoutes(context, projects, sessions),
    memory: memoryRoutes(services.memories, settings),

    tasks: taskRoutes(services.tasks, sessions),

    overlaps: {
      watch: api.overlaps.watch.handler(({ signal }) => services.overlaps.watch(signal)),
      find: api.overlaps.find.handler(({ input }) => services.overlaps.find(input.projectId)),
    },

    goal: {
      set: api.goal.set.handler(({ input }) => services.goals.set(of(input), input.condition, input.maxTurns)),
      continue: api.goal.continue.handler(({ input }) => services.goals.continue(of(input))),
      clear: api.goal.clear.handler(({ input }) => services.goals.clear(of(input))),
    },

    snapshots: {
      changes: api.snapshots.changes.handler(async ({ input }) =>
        (await of(input).store()).changes(input.from, input.to, input.most),
      ),
      diff: api.snapshots.diff.handler(async ({ input }) =>
        (await of(input).store()).diff(input.before, input.after, input.whole),
      ),
      file: api.snapshots.file.handler(async ({ input }) => (await of(input).store()).file(input.blob)),
      image: api.snapshots.image.handler(async ({ input }) => (await of(input).store()).image(input.blob)),
      restore: api.snapshots.restore.handler(({ input }) => restore(sessions, of(input), input)),
      restores: api.snapshots.restores.handler(({ input }) => of(input).timeline.restores()),
      usage: api.snapshots.usage.handler(() => retention.measure()),
      sweep: api.snapshots.sweep.handler(async ({ input }) => {
        const result = await retention.sweep({ ...input, thorough: true });
        if (!input.dryRun) await services.memories.pruneAll();
        return result;
      }),
    },
  });
}
