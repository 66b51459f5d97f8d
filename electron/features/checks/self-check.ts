import { selfCheckRequest } from '../../../shared/checks';
import { takesPrompts } from '../../../shared/shell';
import { Refusal } from '../../base/refusal';
import type { Context } from '../../sessions';
import { trustedChecks } from './trust/trusted';

/** Adds the request to run the checks to each prompt that asks for it. An agent would run them, so they too must be trusted. */
export function offerSelfCheck(context: Context): void {
  const requestIn = (projectId: string) => selfCheckRequest(trustedChecks(context, projectId));

  context.events.on('planning', ({ request: { projectId, agent, prompt, verify }, promptAdditions }) => {
    if (!verify) return;
    if (!prompt || !takesPrompts(agent))
      throw new Refusal('Asking for the checks to be run takes an agent and a prompt.');
    promptAdditions.push(requestIn(projectId));
  });
  context.events.on('queueing', (session, { request, promptAdditions }) => {
    if (!request.verify) return;
    if (!session.takesPrompts) throw new Refusal('A shell session has no agent to ask for the checks.');
    promptAdditions.push(requestIn(session.row.projectId));
  });
}
