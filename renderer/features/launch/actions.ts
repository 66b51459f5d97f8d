import { create } from 'zustand';
import type { Api } from '../../../shared/contract';
import type { Agent, Project, Session } from '../../../shared/workspace';
import { api, useEngine } from '../../engine/connection';
import { currentWorkspace } from '../../engine/workspace';
import { messageOf } from '../../lib/errors';
import { singleFlight } from '../../lib/single-flight';
import { setTypedText, typedText } from '../../lib/typed-text';
import { showTerminal } from '../../state/navigation';
import { reportFailure, showError } from '../../ui/toasts';
import { installAgentDialog } from '../agents';
import { earlyPromptKey, typeAhead } from '../terminal';

/** The key of the prompt in the dialog for a new session. */
export const FIRST_PROMPT = 'first-prompt';

/**
 * Shows the new session as soon as the workspace lists it, which in a large repository is long before the engine
 * answers. A failure after that is reported here, since the caller has moved on.
 */
export async function createSession(options: Parameters<Api['sessions']['create']>[0]) {
  const known = new Set(currentWorkspace().sessions.map((session) => session.id));
  const isNew = ({ id, projectId, agent }: Session) =>
    !known.has(id) && projectId === options.projectId && agent === options.agent;
  let stopWatching = () => {};
  const listed = new Promise<Session>((resolve) => {
    stopWatching = useEngine.subscribe(({ workspace }) => {
      const session = workspace?.sessions.find(isNew);
      if (session) resolve(session);
    });
  });
  const created = api.sessions.create(options);
  const keys = typeAhead(null);
  keys.awaits(created.then(({ launches }) => launches > 0));
  const session = await Promise.race([listed, created]).finally(stopWatching);
  keys.goesTo(session.id);
  showTerminal(session.id);
  const giveBack = async (error: unknown) => {
    const typed = [options.prompt, typedText(earlyPromptKey(session.id))].filter(Boolean);
    if (typed.length === 0 || (await api.sessions.list()).some(({ id }) => id === session.id)) throw error;
    setTypedText(FIRST_PROMPT, [typedText(FIRST_PROMPT), ...typed].filter(Boolean).join('\n\n'));
    setTypedText(earlyPromptKey(session.id));
    showError(`${messageOf(error)}\nYour prompt is kept in “New session with options”.`);
  };
  reportFailure(created.catch(giveBack));
  return { id: session.id, started: created };
}

/** The sessions that were started with no word about their base. */
export const useOneClickSessions = create<Record<string, boolean>>(() => ({}));

/** The agent gets the model and the permission mode that a dialog last gave it. */
export async function startWithOneClick(options: Parameters<typeof createSession>[0]) {
  const created = await createSession({ ...currentWorkspace().preferences.agentChoices[options.agent], ...options });
  useOneClickSessions.setState({ [created.id]: !options.base && !options.withChanges });
  return created;
}

/** Only until the session is shown, since the user may want a second one while a large repository is still being read. */
const launchOnce = singleFlight();

export function launchAgent(project: Project, agent: Agent) {
  const options = { projectId: project.id, agent: agent.id };
  if (agent.path) reportFailure(launchOnce(options, () => startWithOneClick(options)));
  else installAgentDialog.open({ agent });
}
