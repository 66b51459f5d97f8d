import { implement } from '@orpc/server';
import { contract } from '../../../shared/contract';
import { Refusal } from '../../base/refusal';
import { endTurn, snapshotsOf, startTurn, type Sessions } from '../../sessions';

export function turnRoutes(sessions: Sessions) {
  const api = implement(contract.turns);
  const of = ({ sessionId }: { sessionId: string }) => sessions.get(sessionId);

  return {
    list: api.list.handler(async ({ input }) => {
      const session = of(input);
      if (input.last) return session.timeline.lastTurns(input.last);
      // Which turns are undone follows the files, and they may just have changed.
      const mayHaveChanged = session.watching
        ? !session.atWork && !session.submitting
        : session.timeline.restoreRows().length > 0;
      if (mayHaveChanged) await session.lookAtFolder().catch(() => {});
      return session.timeline.turns();
    }),
    watch: api.watch.handler(({ input, signal }) => of(input).timeline.watch(signal)),
    start: api.start.handler(({ input }) => startTurn(of(input), input.prompt)),
    end: api.end.handler(({ input }) => endTurn(of(input))),
    patch: api.patch.handler(async ({ input }) => {
      const store = await of(input).store();
      const span = snapshotsOf(of(input).timeline.turn(input.n));
      const { extraFolder: root } = input;
      const part = async (id: string) => (root ? (await store.extras(id)).get(root) : id);
      const [pre, post] = [await part(span.pre), await part(span.post)];
      if (!pre || !post) throw new Refusal(`Turn ${input.n} did not record ${root}.`);
      return (await store.patch(pre, post)).toString('base64');
    }),
  };
}
