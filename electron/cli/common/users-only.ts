import { Refusal } from '../../base/refusal';

/** Keeps an agent from lifting its own restraints by a plain command. It is no sandbox. */
export function refuseToAgents(deed: string): void {
  if (process.env.TURNWISE_AGENT) throw new Refusal(`Only the user can ${deed}, in the app or in their own terminal.`);
}
