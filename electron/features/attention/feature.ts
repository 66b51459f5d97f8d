import { implement } from '@orpc/server';
import { contract } from '../../../shared/contract';
import { defineFeature, type Session } from '../../sessions';
import { Attention, attentionTable, needOf } from './attention';

/** Says which sessions need the user, and what is unread. */
export const attentionFeature = defineFeature({
  tables: [attentionTable],
  create(core) {
    const api = implement(contract.sessions);
    const attention = new Attention(core);
    return {
      routes: { sessions: { look: api.look.handler(({ input, signal }) => attention.look(input.sessionIds, signal)) } },
      describeSession: (session: Session) => ({ need: needOf(session) }),
      start: () => attention.start(),
      stop: () => attention.stop(),
    };
  },
});
