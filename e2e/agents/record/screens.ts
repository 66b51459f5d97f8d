import { setTimeout as sleep } from 'node:timers/promises';
import type { Screens } from '../../../electron/agents/testing';
import { GUARDED_COMMAND, type Profile } from '../../support/agent-profile';
import { ESC, sees, submit } from '../../support/keyboard';
import type { BareAgent } from './bare-agent';

/** Nothing announces that a screen is fully drawn. */
const DRAW_MS = 1500;

/** Takes an agent through the screens on which a prompt may and may not be delivered. */
export async function collectScreens(agent: BareAgent, profile: Profile): Promise<Screens> {
  const screens: Screens = {};
  async function keep(name: string, keys = '') {
    await agent.keys(keys);
    await sleep(DRAW_MS);
    screens[name] = agent.picture();
  }

  await agent.ready();
  await keep('fresh');
  await agent.send('[[say Hello.]]');
  await agent.ended(1);
  await keep('afterTurn');
  await keep('draft', 'my draft');
  await keep('draftFromStart', '\x01');
  await agent.keys('\x0b');
  await agent.ready();
  await keep('shellMode', '!');
  await agent.keys(profile.keys.leaveShellMode);
  await agent.ready();
  await submit(agent, profile.screens.picker[0]);
  await sees(agent, profile.screens.picker[1]);
  await keep('picker');
  await agent.keys(ESC);
  await agent.send(`[[sh ${GUARDED_COMMAND} a.txt]]`);
  await agent.blocked();
  await keep('permission');
  return screens;
}
