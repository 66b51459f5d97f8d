import { implement } from '@orpc/server';
import { forgeContract } from '../../../shared/forge';
import { Refusal } from '../../base/refusal';
import { UserGit } from '../../git';
import { because } from '../../process';
import { defineFeature, type CallContext, type Session } from '../../sessions';
import { checkPrompt } from './check-log';
import { fullName, Gh } from './gh';
import { pollerOf } from './poller';
import { parseRequestUrl } from './repositories';
import { forgeLinksTable, linkOf } from './rows';
import { planFromForge } from './start-session';
import { listBranches, listItems, readIssue } from './starting-points';

const LOOK_EVERY_MS = 5000;

/** GitHub through `gh`: what a session can start from, and what becomes of its pull request. */
export const forgeFeature = defineFeature({
  tables: [forgeLinksTable],
  create(core) {
    const { context, projects, sessions } = core;
    const api = implement(forgeContract).$context<CallContext>();
    const poller = pollerOf(core);
    context.events.on('planning', planFromForge);
    context.events.on('turnEnded', (session) => poller.noticeRequest(session));

    async function gitOf(projectId: string, { connection }: CallContext) {
      const { root } = projects.get(projectId);
      return UserGit.in(root, await context.environments.of(connection.caller, [root]));
    }

    async function of(sessionId: string, { connection }: CallContext) {
      const session = sessions.get(sessionId);
      return {
        session,
        git: UserGit.in(session.root, await context.environments.ofSession(session.row, connection.caller)),
      };
    }

    return {
      routes: {
        forge: {
          branches: api.branches.handler(async ({ input, context: call, signal }) =>
            listBranches(await gitOf(input.projectId, call), input.fetch, signal),
          ),
          items: api.items.handler(async ({ input, context: call, signal }) =>
            listItems(await gitOf(input.projectId, call), signal),
          ),
          issue: api.issue.handler(async ({ input, context: call, signal }) =>
            readIssue(await gitOf(input.projectId, call), input.number, signal),
          ),
          refresh: api.refresh.handler(async ({ input, context: call, signal }) => {
            const { session, git } = await of(input.sessionId, call);
            await poller.lookUp(session, git, signal);
            return linkOf(session).request;
          }),
          sendLog: api.sendLog.handler(async ({ input, context: call, signal }) => {
            const { session, git } = await of(input.sessionId, call);
            const { request, repository } = requireRequest(session);
            const check = request.checks.find(({ id, state }) => id === input.checkId && state === 'failed');
            if (!check) throw new Refusal('That check is no longer failing.');
            return session.askAgent(await checkPrompt(await Gh.find(git, signal), repository, check));
          }),
          merge: api.merge.handler(async ({ input: { sessionId, method, head }, context: call }) => {
            const { session, git } = await of(sessionId, call);
            const { request, number, repository } = requireRequest(session);
            if (request.checkedAt && !request.methods.includes(method))
              throw new Refusal(`The repository allows only these ways of merging: ${request.methods.join(', ')}.`);
            const args = [String(number), '--repo', fullName(repository), `--${method}`, '--match-head-commit', head];
            await (
              await Gh.find(git)
            )
              .run(['pr', 'merge', ...args])
              .catch(because(`Pull request #${number} was not merged.`))
              .finally(() => poller.refresh(session, git));
            return linkOf(session).request!;
          }),
        },
      },
      describeSession: (session: Session) => ({ pullRequest: linkOf(session).request }),
      periodic: [{ everyMs: LOOK_EVERY_MS, run: () => poller.poll() }],
      stop: () => poller.stop(),
    };
  },
});

function requireRequest(session: Session) {
  const { request } = linkOf(session);
  const place = request && parseRequestUrl(request.url);
  if (!place) throw new Refusal('This session has no pull request.');
  return { request, ...place };
}
