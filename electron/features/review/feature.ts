import { implement } from '@orpc/server';
import { reviewContract } from '../../../shared/review';
import { defineFeature } from '../../sessions';
import { askToUndo } from './ask-to-undo';
import { draftsOf } from './drafts';
import { forecastUndo } from './forecast';
import { reviewHistoryOf } from './history';
import { commentsTable, viewedTable } from './rows';

/** The review desk: who wrote what, comments, and the note to the agent. */
export const reviewFeature = defineFeature({
  tables: [commentsTable, viewedTable],
  create({ sessions, context: { events } }) {
    events.on('listingUnsent', (session, found) => {
      for (const { path, text } of draftsOf(session).written) found.push({ kind: 'comment', path, text });
    });
    events.on('discardingUnsent', (session) => {
      for (const { id } of draftsOf(session).written) draftsOf(session).remove(id);
    });

    const api = implement(reviewContract);
    const of = ({ sessionId }: { sessionId: string }) => {
      const session = sessions.get(sessionId);
      return { session, history: reviewHistoryOf(session), drafts: draftsOf(session) };
    };

    return {
      routes: {
        review: {
          outsideEdits: api.outsideEdits.handler(({ input }) => of(input).history.outsideEdits()),
          blame: api.blame.handler(({ input }) => of(input).history.blame(input.path, input.status)),
          names: api.names.handler(({ input }) => of(input).history.namesOf(input.path)),
          forecast: api.forecast.handler(({ input }) => forecastUndo(of(input).session, input.turn)),
          askToUndo: api.askToUndo.handler(({ input }) => askToUndo(of(input).session, input.turn, input.file)),
          watch: api.watch.handler(({ input, signal }) => of(input).drafts.watch(signal)),
          setViewed: api.setViewed.handler(({ input }) => of(input).drafts.setViewed(input.key, input.viewed)),
          addComment: api.addComment.handler(({ input }) => of(input).drafts.add(input)),
          editComment: api.editComment.handler(({ input }) => of(input).drafts.edit(input.id, input.text)),
          removeComment: api.removeComment.handler(({ input }) => of(input).drafts.remove(input.id)),
          chooseFindings: api.chooseFindings.handler(({ input }) => of(input).drafts.choose(input.choices)),
          sendComments: api.sendComments.handler(({ input }) => of(input).drafts.send()),
          insertNote: api.insertNote.handler(({ input }) => of(input).session.insertNote()),
          dismissNote: api.dismissNote.handler(({ input }) => of(input).session.note.dismiss()),
        },
      },
    };
  },
});
