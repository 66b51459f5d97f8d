import { isUnmerged, type PullRequest } from '../../../shared/forge';
import { Jobs } from '../../base/jobs';
import { messageOf, Refusal } from '../../base/refusal';
import { Serial } from '../../base/serial';
import { isPushed, type UserGit } from '../../git';
import { perEngine, type Core, type Session } from '../../sessions';
import { repositoryOf } from '../../worktrees';
import { showComments } from './comments';
import { fullName, Gh, RateLimit } from './gh';
import { findRequest } from './open-request';
import { readRequests } from './read-requests';
import { parseRequestUrl } from './repositories';
import { forgeLinksTable, linkOf, updateLink } from './rows';
import { PollSchedule } from './schedule';

const placeOf = (session: Session) => parseRequestUrl(linkOf(session).request?.url ?? '');

async function lacksHead(session: Session, request: PullRequest) {
  if (!isUnmerged(request) || !session.row.ownWorktree) return false;
  return !(await (await repositoryOf(session)).isAncestor(request.head, `refs/heads/${session.row.branch}`));
}

/** Keeps the sessions' open pull requests up to date. */
class Poller {
  readonly #schedule = new PollSchedule();
  readonly #jobs = new Jobs();
  /** One question at a time, so that an old answer cannot replace a newer one. */
  readonly #questions = new Serial();

  constructor(private readonly core: Core) {}

  /** Asks each repository that is due about all of its open requests. */
  async poll(): Promise<void> {
    for (const [name, sessions] of this.#openByRepository()) {
      if (this.#schedule.isDue(name, Date.now())) await this.#ask(name, sessions);
    }
  }

  /** Asks now, unless the forge has said to wait. A failure becomes the request's `problem`. */
  async refresh(session: Session, git?: UserGit): Promise<void> {
    const place = placeOf(session);
    if (!place) return;
    const name = fullName(place.repository);
    if (this.#schedule.isLimited(name, Date.now())) return;
    await this.#ask(name, [...new Set([session, ...(this.#openByRepository().get(name) ?? [])])], git);
  }

  /** Also looks for a request that was opened elsewhere. That may fail quietly where an older one can be shown. */
  async lookUp(session: Session, git: UserGit, signal?: AbortSignal): Promise<void> {
    const { request } = linkOf(session);
    if (!request) await findRequest(session, git, signal);
    else if (!isUnmerged(request)) await findRequest(session, git, signal).catch(() => {});
    await this.refresh(session, git);
  }

  /** For the end of a turn, in which the agent may have opened one. The forge is asked only about a pushed branch. */
  noticeRequest(session: Session): void {
    const { request } = linkOf(session);
    if ((request && isUnmerged(request)) || !session.row.ownWorktree || this.core.sessions.stopping) return;
    const look = async (signal: AbortSignal) => {
      await session.branch.follow();
      const [git, { branch, baseBranch }] = [await repositoryOf(session), session.row];
      if (!branch || branch === baseBranch || !(await isPushed(git, branch))) return;
      if (await findRequest(session, git, signal)) await this.refresh(session, git);
    };
    this.#jobs
      .run(look)
      .catch((error) => error instanceof Refusal || this.core.sessions.stopping || console.error(error));
  }

  stop(): Promise<void> {
    return this.#jobs.abort();
  }

  #openByRepository() {
    const { context, sessions, projects } = this.core;
    const groups = new Map<string, Session[]>();
    for (const { sessionId } of context.database.table(forgeLinksTable).select({ open: true }, ['sessionId'])) {
      const session = sessions.get(sessionId);
      const place = projects.isListed(session.row.projectId) && placeOf(session);
      const name = place && fullName(place.repository);
      if (name) groups.set(name, [...(groups.get(name) ?? []), session]);
    }
    return groups;
  }

  #ask(name: string, sessions: Session[], git?: UserGit) {
    const ask = async (signal: AbortSignal) => {
      const asked = sessions.map((session) => ({ session, url: linkOf(session).request!.url, ...placeOf(session)! }));
      // A session may be deleted, or get another request, while the forge answers.
      const stillAsking = () =>
        asked.filter(
          ({ session, url }) => this.core.sessions.find(session.row.id) && linkOf(session).request?.url === url,
        );
      const complain = (session: Session, problem: string) =>
        updateLink(session, { request: { ...linkOf(session).request!, problem } });
      try {
        const gh = await Gh.find(git ?? (await repositoryOf(sessions[0]!)), signal);
        const answers = await readRequests(gh, asked[0]!.repository, [...new Set(asked.map(({ number }) => number))]);
        this.#schedule.succeeded(name, Date.now());
        for (const { session, number } of stillAsking()) {
          const answer = answers.get(number);
          if (!answer) complain(session, `The forge no longer has pull request #${number}.`);
          else {
            await showComments(session, answer.comments).catch(console.error);
            const request = { ...answer.request, isAhead: await lacksHead(session, answer.request) };
            updateLink(session, { request, ...(answer.request.state === 'merged' && { issue: null }) });
          }
        }
      } catch (error) {
        if (signal.aborted) return;
        if (!(error instanceof Refusal)) console.error(error);
        this.#schedule.failed(name, Date.now(), error instanceof RateLimit ? error.until : undefined);
        for (const { session } of stillAsking()) complain(session, messageOf(error));
      }
    };
    return this.core.sessions.stopping ? undefined : this.#jobs.run((signal) => this.#questions.run(() => ask(signal)));
  }
}

export const pollerOf = perEngine((core) => new Poller(core));
