import { implement } from '@orpc/server';
import { filesContract } from '../../shared/files';
import { resolveInside } from '../files/inside';
import { allPaths, listFolder, watchStamps } from '../files/listing';
import { openInOwnEditor } from '../files/own-editor';
import { readTextFile, saveTextFile } from '../files/text-file';
import { UserGit } from '../git/user-git';
import type { Context } from '../sessions/context';
import type { Session } from '../sessions/session';
import type { Sessions } from '../sessions/sessions';

export function filesRoutes({ environments, database, settings }: Context, sessions: Sessions) {
  const api = implement(filesContract);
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
          const file = await saveTextFile(session.row.cwd, path, draft);
          if (file) return { status: 'saved' as const, file, turn: runningTurn(session, neighbours) };
          return { status: 'changed' as const, file: await readTextFile(session.row.cwd, path) };
        }),
      );
    }),
    drafts: api.drafts.handler(({ input }) => database.fileDrafts.select(input, ['path', 'draft'])),
    keepDraft: api.keepDraft.handler(({ input: { sessionId, path, draft } }) => {
      const key = { sessionId: sessions.get(sessionId).row.id, path, page: '' };
      if (!draft) database.fileDrafts.delete(key);
      else database.fileDrafts.put(key, { draft });
    }),
    openInEditor: api.openInEditor.handler(async ({ input }) => {
      const { cwd: folder, env } = await gitOf(input);
      const file = await resolveInside(folder, input.path);
      return openInOwnEditor(settings.values.editor, env, { folder, file, line: input.line });
    }),
  };
}

function runningTurn(session: Session, neighbours: Session[]): string | null {
  const working = [session, ...neighbours].find(({ watching }) => watching?.openTurn);
  if (!working) return null;
  return `turn ${working.watching?.openTurn}${working === session ? '' : ` of “${working.row.name}”`}`;
}
