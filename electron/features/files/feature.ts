import { implement } from '@orpc/server';
import { filesContract } from '../../../shared/files';
import { resolveInside } from '../../base/inside';
import { contains } from '../../base/paths';
import { Refusal } from '../../base/refusal';
import { UserGit } from '../../git';
import { defineFeature, type Session } from '../../sessions';
import { Drafts } from './drafts';
import { createEntry, deleteEntry, renameEntry, undeleteEntry } from './entries';
import { allPaths, listFolder, watchStamps } from './listing';
import { openInOwnEditor } from './own-editor';
import { fileDraftsTable, fileSavesTable } from './rows';
import { searchFiles } from './search';
import { readTextFile } from './text-file';
import { savesOf } from './turn-saves';

/** The Files tab: listing, reading and saving, unsaved edits, and the user's own editor. */
export const filesFeature = defineFeature({
  tables: [fileDraftsTable, fileSavesTable],
  create({ context: { environments, database, settings, events }, sessions }) {
    events.on('willStopWatching', (session) => savesOf(session).stop());

    const api = implement(filesContract);
    const drafts = new Drafts(database.table(fileDraftsTable));
    events.on('listingUnsent', (session, found) => {
      for (const path of drafts.pathsOf(session.row.id)) found.push({ kind: 'edit', path, text: null });
      for (const { path } of savesOf(session).overwritten) found.push({ kind: 'save', path, text: null });
    });
    events.on('discardingUnsent', (session) => {
      drafts.forget(session.row.id);
      for (const { id } of savesOf(session).overwritten) savesOf(session).forget(id);
    });

    const rootOf = ({ sessionId }: { sessionId: string }) => sessions.get(sessionId).row.cwd;
    const gitOf = async (input: { sessionId: string }) =>
      UserGit.in(
        await resolveInside(rootOf(input), ''),
        await environments.ofSession(sessions.get(input.sessionId).row),
      );
    const change = <T>({ sessionId }: { sessionId: string }, act: (session: Session) => Promise<T>) =>
      sessions.get(sessionId).locked((session) => sessions.holdFolders(session, () => act(session)));
    const requireSaved = ({ sessionId, path }: { sessionId: string; path: string }) => {
      const unsaved = drafts.pathsOf(sessionId).find((edited) => contains(path, edited));
      if (unsaved) throw new Refusal(`${unsaved} has unsaved edits. Save or drop them first.`);
    };

    return {
      routes: {
        files: {
          list: api.list.handler(async ({ input }) => listFolder(await gitOf(input), input.path)),
          paths: api.paths.handler(async ({ input }) => (await allPaths(await gitOf(input))).join('\0')),
          watch: api.watch.handler(({ input, signal }) => watchStamps(rootOf(input), input.paths, signal)),
          read: api.read.handler(({ input }) => readTextFile(rootOf(input), input.path)),
          save: api.save.handler(({ input: { sessionId, path, draft } }) => {
            const session = sessions.get(sessionId);
            return session.locked((session) =>
              sessions.holdFolders(session, async (_, neighbours) => {
                const turn = runningTurn(session, neighbours);
                const file = await savesOf(session).save(path, draft, turn);
                if (file) return { status: 'saved' as const, file, turn };
                return { status: 'changed' as const, file: await readTextFile(session.row.cwd, path) };
              }),
            );
          }),
          search: api.search.handler(async ({ input, signal }) => searchFiles(await gitOf(input), input.text, signal)),
          create: api.create.handler(({ input }) => change(input, (session) => createEntry(session, input.path))),
          rename: api.rename.handler(({ input }) => {
            requireSaved(input);
            return change(input, (session) => renameEntry(session, input.path, input.to));
          }),
          delete: api.delete.handler(({ input }) => {
            requireSaved(input);
            return change(input, (session) => deleteEntry(session, input.path));
          }),
          undelete: api.undelete.handler(({ input }) =>
            change(input, (session) => undeleteEntry(session, input.path, input.id)),
          ),
          readSave: api.readSave.handler(({ input }) => savesOf(sessions.get(input.sessionId)).textOf(input.id)),
          forgetSave: api.forgetSave.handler(({ input }) => savesOf(sessions.get(input.sessionId)).forget(input.id)),
          drafts: api.drafts.handler(({ input }) => database.table(fileDraftsTable).select(input, ['path', 'draft'])),
          keepDraft: api.keepDraft.handler(({ input: { sessionId, path, page, draft } }) => {
            const session = sessions.get(sessionId);
            session.markUsed();
            // A page sends its edits again when it reconnects, also those that the user has had discarded.
            return drafts.keep({ sessionId, path, page }, session.row.expired ? null : draft);
          }),
          readDraft: api.readDraft.handler(({ input }) => drafts.read(input)),
          takeDrafts: api.takeDrafts.handler(({ input }) =>
            drafts.takeOver(input.sessionId, input.page, input.previous),
          ),
          watchDrafts: api.watchDrafts.handler(({ input, signal }) => drafts.watch(input.page, signal)),
          openInEditor: api.openInEditor.handler(async ({ input }) => {
            const { cwd: folder, env } = await gitOf(input);
            const file = await resolveInside(folder, input.path);
            return openInOwnEditor(settings.values.editor, env, { folder, file, line: input.line });
          }),
        },
      },
      describeSession: (session: Session) => ({ overwritten: savesOf(session).overwritten }),
    };
  },
});

function runningTurn(session: Session, neighbours: Session[]): string | null {
  const working = [session, ...neighbours].find(({ watching }) => watching?.openTurn || watching?.state.agentActive);
  if (!working) return null;
  // An agent can be at work before it has reported its turn.
  const n = working.watching?.openTurn ?? working.timeline.totals.turnCount + 1;
  return `turn ${n}${working === session ? '' : ` of “${working.row.name}”`}`;
}
