import { implement } from '@orpc/server';
import { isDeepStrictEqual } from 'node:util';
import { checksContract, failed, type ChecksState } from '../../../shared/checks';
import { Refusal } from '../../base/refusal';
import type { Context } from '../../sessions/context';
import type { Projects } from '../../projects/projects';
import type { Sessions } from '../../sessions/sessions';
import { failuresPrompt } from './prompts';
import { suggestChecks } from './suggest';

export function checksRoutes({ configs, changes }: Context, projects: Projects, sessions: Sessions) {
  const api = implement(checksContract);
  const of = ({ sessionId }: { sessionId: string }) => sessions.get(sessionId);
  const suggestions = (projectId: string) => suggestChecks(projects.get(projectId).root);

  return {
    watch: api.watch.handler(async function* ({ input, signal }) {
      const session = of(input);
      configs.read(session.row.projectId);
      if (session.verifier.checks.current.length > 0) await session.lookAtFolder().catch(() => {});
      let sent: ChecksState | undefined;
      for await (const _ of changes.watch(signal)) {
        const { state } = session.verifier;
        if (!isDeepStrictEqual(state, sent)) yield (sent = state);
      }
    }),
    config: api.config.handler(({ input }) => configs.read(input.projectId)),
    trust: api.trust.handler(({ input }) => configs.trust(input.projectId, input.fingerprint)),
    suggest: api.suggest.handler(({ input }) => suggestions(input.projectId)),
    adopt: api.adopt.handler(async ({ input: { projectId, names } }) => {
      const chosen = (await suggestions(projectId)).filter(({ name }) => names.includes(name));
      if (chosen.length < new Set(names).size) throw new Refusal('The suggestions have changed. Look at them again.');
      return configs.add(projectId, chosen);
    }),
    run: api.run.handler(({ input }) => of(input).verifier.runNow()),
    cancel: api.cancel.handler(({ input }) => of(input).verifier.cancel('You cancelled the checks.')),
    result: api.result.handler(({ input }) => of(input).verifier.checks.result(input.n)),
    liveOutput: api.liveOutput.handler(({ input }) => of(input).verifier.checks.liveOutput),
    setGate: api.setGate.handler(({ input }) => {
      const { gate } = of(input).verifier;
      gate.set(input.on);
      return gate.view;
    }),
    sendFailures: api.sendFailures.handler(({ input }) => {
      const failures = of(input).verifier.checks.latest().filter(failed);
      if (failures.length === 0) throw new Refusal('No check is failing.');
      of(input).askAgent(failuresPrompt(failures));
    }),
  };
}
