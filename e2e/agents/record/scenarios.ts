import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { GUARDED_COMMAND, type Profile } from '../../support/agent-profile';
import { ASKING } from '../../support/agent-profiles';
import { answer, ENTER, sees, submit, until, waitFor } from '../../support/keyboard';
import type { BareAgent, Setup } from './bare-agent';

interface Scenario extends Setup {
  /** Whether an agent has what the scenario needs. By default, all have. */
  suits?: (profile: Profile, scenario: string) => unknown;
  play(agent: BareAgent, profile: Profile): Promise<unknown>;
}

const onRequest = ({ extraRecordings }: Profile, scenario: string) => extraRecordings?.includes(scenario);

async function holdFirstTurn(agent: BareAgent, script: string) {
  await agent.send(script);
  await agent.model.reached('gate');
  await agent.started(1);
}

/** What is recorded of each agent. The tests beside the adapters say which events must come of it. */
export const SCENARIOS: Record<string, Scenario> = {
  'two-turns': {
    prompt: '[[write a.txt one]] [[say Wrote it.]]',
    async play(agent) {
      await agent.ended(1);
      await agent.send('/not a command\n\n2\n3\n4 [[say Read it.]]');
      await agent.ended(2);
    },
  },
  interrupts: {
    async play(agent, profile) {
      await holdFirstTurn(agent, '[[hold gate]]');
      await sees(agent, /Let me think/);
      await profile.keys.interrupt(agent);
      await agent.ended(1);
      await agent.send('[[stall early]]');
      await agent.model.reached('early');
      await agent.started(2);
      await profile.keys.interrupt(agent);
      await agent.ended(2);
    },
  },
  'api-error': {
    async play(agent) {
      await agent.send('[[fail 400]]');
      await agent.ended(1);
      await agent.send('[[say Better.]]');
      await agent.ended(2);
    },
  },
  dialogs: {
    env: ASKING,
    async play(agent, profile) {
      const { permission, question } = profile.screens;
      const answers = [
        [`[[sh ${GUARDED_COMMAND} a.txt]]`, permission, ENTER],
        ['[[ask Which?]]', question, ENTER],
        [`[[sh ${GUARDED_COMMAND} b.txt]]`, permission, '\x1b'],
      ] as const;
      for (const [index, [script, dialog, key]] of answers.entries()) {
        await agent.send(script);
        await agent.blocked();
        await agent.started(index + 1);
        await answer(agent, dialog, key);
        await agent.ended(index + 1);
      }
    },
  },
  joined: {
    async play(agent) {
      await holdFirstTurn(agent, '[[hold gate]] [[write a.txt one]]');
      await submit(agent, '[[say Both.]]');
      await agent.inputTaken();
      agent.model.release('gate');
      await agent.ended(1);
    },
  },
  queued: {
    suits: ({ keys }) => keys.queue,
    async play(agent, profile) {
      await holdFirstTurn(agent, '[[stall gate]] [[say First.]]');
      await submit(agent, '[[stall next]] [[say Second.]]', profile.keys.queue);
      await agent.inputTaken();
      agent.model.release('gate');
      await agent.started(2);
      agent.model.release('next');
      await agent.ended(2);
    },
  },
  subagent: {
    async play(agent) {
      await agent.send('[[subagent <<sh sleep 4>> <<write a.txt one>> <<say Helped.>>]]');
      await agent.ended(1);
    },
  },
  background: {
    async play(agent, profile) {
      const gate = path.join(agent.root, 'gate');
      await agent.send(`[[background ${waitFor(gate)}]]`);
      await agent.ended(1);
      await agent.send('[[say Meanwhile.]]');
      await agent.ended(2);
      writeFileSync(gate, '');
      if (profile.wakesAfterBackground) await agent.ended(3);
    },
  },
  goal: {
    suits: onRequest,
    async play(agent, profile) {
      await agent.ready();
      agent.model.on('Polish it', '[[stall gate]]');
      await submit(agent, '/goal Polish it');
      await agent.model.reached('gate');
      await agent.started(1);
      agent.model.onNextUnscripted('[[hold next]]');
      agent.model.release('gate');
      await sees(agent, /Let me think/);
      await profile.keys.interrupt(agent);
      await agent.ended(2);
    },
  },
  'review-and-failed-subagent': {
    suits: onRequest,
    async play(agent) {
      await agent.send('[[subagent <<fail 400>>]]');
      await agent.ended(1);
      await submit(agent, '/review the cart');
      await agent.ended(2);
    },
  },
  commands: {
    async play(agent, profile) {
      await agent.ready();
      await submit(agent, profile.keys.init);
      await agent.ended(1);
      await agent.ready();
      await submit(agent, '/compact');
      await sees(agent, /compacted|Compaction (·|completed)/i);
      await agent.ready();
      await profile.keys.runCommand(agent, 'echo one > a.txt');
      await agent.ended(2);
      await agent.ready();
      await profile.keys.startAfresh(agent);
      await until('a fresh screen', async () => !(await agent.screen()).includes('a.txt'));
      await agent.send('[[say Fresh.]]');
      await agent.ended(3);
    },
  },
  'left-running': {
    suits: (profile) => profile.leavesTurnRunning,
    async play(agent, profile) {
      await holdFirstTurn(agent, '[[stall gate]] [[write a.txt one]]');
      await profile.keys.startAfresh(agent);
      await until('a fresh screen', async () => !(await agent.screen()).includes('a.txt'));
      agent.model.release('gate');
      await agent.ended(1);
    },
  },
  killed: { play: (agent) => holdFirstTurn(agent, '[[hold gate]]') },
  trust: { suits: ({ keys }) => keys.trust, untrusted: true, env: ASKING, play: (agent) => agent.blocked() },
};
