import { implement } from '@orpc/server';
import { filesContract } from '../../../shared/files';
import { Drafts } from './drafts';
import { resolveInside } from '../../base/inside';
import { allPaths, listFolder, watchStamps } from './listing';
import { openInOwnEditor } from './own-editor';
import { readTextFile } from './text-file';
import { UserGit } from '../../git/user-git';
import type { Context } from '../../sessions/context';
import type { Session } from '../../sessions/session';
import type { Sessions } from '../../sessions/sessions';

export function filesRoutes({ environments, database, settings }: Context, sessions: Sessions) {
  const api = implement(filesContract);
  const drafts = new Drafts(database.fileDrafts);
  const rootOf = ({ sessionId }: { sessionId: string }) => sessions.get(sessionId).row.cwd;
  const gitOf = async (input: { sessionId: string }) =>
    UserGit.in(await resolveInside(rootOf(input), ''), await environments.ofSession(sessions.get(input.sessionId).row));

  return {
    list: api.list.handler(async ({ input }) => listFolder(await gitOf(input), input.path)),
    paths: api.paths.handler(async ({ input }) => (await allPaths(await gitOf(input))).join('\0')),
    watch: api.watch.handler(({ input, signal }) => watchStamps(rootOf(input), input.paths, signal)),
    read: api.read.handler(({ input }) => readTextFile(rootOf(input), input.path)),
    save: api.save.handler(({ input: { sessionId, path, draft } }) => {
      const session = sessions.get(sessionId);
      return session.operations.run(() =>
        sessions.holdFolders(session, async (_, neighbours) => {
          const turn = runningTurn(session, neighbours);
          const file = await session.saves.save(path, draft, turn);
          if (file) return { status: 'saved' as const, file, turn };
          return { status: 'changed' as const, file: await readTextFile(session.row.cwd, path) };
        }),
      );
    }),
    readSave: api.readSave.handler(({ input }) => sessions.get(input.sessionId).saves.textOf(input.id)),
    forgetSave: api.forgetSave.handler(({ input }) => sessions.get(input.sessionId).saves.forget(input.id)),
    drafts: api.drafts.handler(({ input }) => database.fileDrafts.select(input, ['path', 'draft'])),
    keepDraft: api.keepDraft.handler(({ input: { sessionId, path, page, draft } }) =>
      drafts.keep({ sessionId: sessions.get(sessionId).row.id, path, page }, draft),
    ),
    readDraft: api.readDraft.handler(({ input }) => drafts.read(input)),
    takeDrafts: api.takeDrafts.handler(({ input }) => drafts.takeOver(input.sessionId, input.page, input.previous)),
    watchDrafts: api.watchDrafts.handler(({ input, signal }) => drafts.watch(input.page, signal)),
    openInEditor: api.openInEditor.handler(async ({ input }) => {
      const { cwd: folder, env } = await gitOf(input);
      const file = await resolveInside(folder, input.path);
      return openInOwnEditor(settings.values.editor, env, { folder, file, line: input.line });
    }),
  };
}

function runningTurn(session: Session, neighbours: Session[]): string | null {
  const working = [session, ...neighbours].find(({ watching }) => watching?.openTurn || watching?.state.agentActive);
  if (!working) return null;
  // An agent can be at work before it has reported its turn.
  const n = working.watching?.openTurn ?? working.timeline.totals.turnCount + 1;
  return `turn ${n}${working === session ? '' : ` of “${working.row.name}”`}`;
}
