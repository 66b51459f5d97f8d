import { implement } from '@orpc/server';
import { isDeepStrictEqual } from 'node:util';
import { checksContract, failed, type ChecksState } from '../../../shared/checks';
import { Refusal } from '../../base/refusal';
import { defineFeature } from '../../sessions';
import { testTrialsTable } from './changed-tests/rows';
import { verifyLogOf } from './log';
import { failuresPrompt } from './prompts';
import { changedIgnored } from './results';
import { checkEditsTable, checkResultsTable, verifyEventsTable } from './rows';
import { removeScratchFolders } from './scratch/scratch';
import { offerSelfCheck } from './self-check';
import { suggestChecks } from './suggest';
import { describeChecks, verifierOf } from './verifier';

/** Runs a project's checks after each turn, and has the gate send failures back to the agent. */
export const checksFeature = defineFeature({
  tables: [checkResultsTable, checkEditsTable, testTrialsTable, verifyEventsTable],
  create({ context, projects, sessions }) {
    const { configs, changes, events } = context;
    offerSelfCheck(context);
    events.on('turnEnded', (session, turn) => {
      const sharing = changedIgnored(turn) ? sessions.active().filter(({ row }) => row.cwd === session.row.cwd) : [];
      for (const each of sharing) verifierOf(each).checks.results.outdate(turn.endedAt ?? turn.startedAt);
      verifierOf(session).turnEnded(turn);
    });
    events.on('snapshot', (session, snapshot) => verifierOf(session).checks.saw(snapshot));
    events.on('willWrite', (session) => verifierOf(session).interrupt());
    events.on('restored', (session) => verifierOf(session).restored());
    events.on('stopping', (session) => verifierOf(session).stop());
    events.on('resumed', (session) => verifierOf(session).takeUpGate());
    events.on('expiring', (session) => {
      const { results, trials } = verifierOf(session).checks;
      for (const stored of [results, trials]) stored.dropOutputs();
    });
    events.on('trustChanged', (projectId, kind, text) => {
      for (const session of sessions.where({ projectId, closedAt: null })) {
        verifyLogOf(session).add(kind, text);
        const verifier = verifierOf(session);
        if (kind === 'trusted' && verifier.gate.trusted() && session.run?.terminal.running) verifier.takeUpGate();
      }
    });

    const api = implement(checksContract);
    const of = ({ sessionId }: { sessionId: string }) => sessions.get(sessionId);
    const suggestions = (projectId: string) => suggestChecks(projects.get(projectId).root);

    return {
      routes: {
        checks: {
          watch: api.watch.handler(async function* ({ input, signal }) {
            const session = of(input);
            configs.read(session.row.projectId);
            if (verifierOf(session).checks.current.length > 0) await session.lookAtFolder().catch(() => {});
            let sent: ChecksState | undefined;
            for await (const _ of changes.watch(signal)) {
              const { state } = verifierOf(session);
              if (!isDeepStrictEqual(state, sent)) yield (sent = state);
            }
          }),
          config: api.config.handler(({ input }) => configs.read(input.projectId)),
          trust: api.trust.handler(({ input }) => configs.trust(input.projectId, input.fingerprint)),
          suggest: api.suggest.handler(({ input }) => suggestions(input.projectId)),
          adopt: api.adopt.handler(async ({ input: { projectId, names } }) => {
            const chosen = (await suggestions(projectId)).filter(({ name }) => names.includes(name));
            if (chosen.length < new Set(names).size)
              throw new Refusal('The suggestions have changed. Look at them again.');
            return configs.add(projectId, { checks: chosen });
          }),
          run: api.run.handler(({ input }) => verifierOf(of(input)).runNow()),
          cancel: api.cancel.handler(({ input }) => verifierOf(of(input)).cancel('You cancelled the checks.')),
          result: api.result.handler(({ input }) => verifierOf(of(input)).checks.result(input.n)),
          liveOutput: api.liveOutput.handler(({ input }) => verifierOf(of(input)).checks.liveOutput),
          changedTests: api.changedTests.handler(async ({ input }) => {
            const { changedTests, trials } = verifierOf(of(input)).checks;
            return changedTests && { ...changedTests, ...(await trials.details(changedTests.id)) };
          }),
          acceptTests: api.acceptTests.handler(({ input }) => verifierOf(of(input)).acceptTests(input.id)),
          setGate: api.setGate.handler(({ input }) => {
            const { gate } = verifierOf(of(input));
            gate.set(input.on);
            return gate.view;
          }),
          sendFailures: api.sendFailures.handler(({ input }) => {
            const failures = verifierOf(of(input))
              .checks.latest()
              .filter((result) => failed(result) && !result.notFound);
            if (failures.length === 0) throw new Refusal('No check is failing.');
            of(input).askAgent(failuresPrompt(failures));
          }),
        },
      },
      describeSession: describeChecks,
      recover: () => removeScratchFolders(context.data).catch(console.error),
    };
  },
});
