import type { Api } from '../../shared/contract';
import type { Session } from '../../shared/workspace';
import { readFiles } from '../support/repository';
import type { Turnwise } from '../support/turnwise';
import { NOWHERE, repositoryIn } from './archive';

/** These are worked out a moment after the start. */
const NOT_STORED = ['verdict', 'stale', 'freshIn'];

async function first<T>(stream: Promise<AsyncIterable<T>>): Promise<T> {
  for await (const value of await stream) return value;
  throw new Error('The stream ended with no value.');
}

async function contentsOfSession(api: Api, session: Session) {
  const { id: sessionId, expired } = session;
  const turns = await api.turns.list({ sessionId });
  const patchOf = async (n: number) =>
    Buffer.from(await api.turns.patch({ sessionId, n }), 'base64').toString('latin1');
  return {
    session,
    turns,
    patches: expired ? [] : await Promise.all(turns.map(({ n }) => patchOf(n))),
    restores: await api.snapshots.restores({ sessionId }),
    landings: await api.landing.list({ sessionId }),
    review: await first(api.review.watch({ sessionId })),
    checks: (await first(api.checks.watch({ sessionId }))).results,
    drafts: await api.files.drafts({ sessionId }),
    files: session.closedAt ? null : readFiles(session.cwd),
  };
}

/** All that a user can see of what is stored, as a newly started engine tells it. */
export async function contentsOf(turnwise: Turnwise, api: Api) {
  const projects = await api.projects.list();
  const contents = {
    projects: projects.map(({ id, name, root }) => ({ id, name, root })),
    trust: (await api.checks.config({ projectId: projects[0].id })).status,
    settings: await api.settings.get(),
    preferences: await api.preferences.get(),
    memory: await turnwise.json(['memory', 'list'], repositoryIn(turnwise.root)),
    sessions: await Promise.all((await api.sessions.list()).map((session) => contentsOfSession(api, session))),
  };
  return JSON.parse(
    JSON.stringify(contents, (key, value) => (NOT_STORED.includes(key) ? undefined : value)).replaceAll(
      turnwise.root,
      NOWHERE,
    ),
  );
}
