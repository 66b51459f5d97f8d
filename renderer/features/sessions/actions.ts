import type { Api } from '../../../shared/contract';
import type { Agent, Project, QueuedPrompt, Session } from '../../../shared/workspace';
import { api, useEngine } from '../../engine/connection';
import { currentWorkspace, liveSessionIn } from '../../engine/workspace';
import { messageOf } from '../../lib/errors';
import { setTypedText, typedStore, typedText } from '../../lib/typed-text';
import { showTerminal, useNavigation } from '../../state/navigation';
import { copyText } from '../../ui/clipboard';
import { openDialog } from '../../ui/dialog-state';
import { reportFailure, showError, showSuccess } from '../../ui/toasts';
import { earlyPromptKey } from '../terminal/EarlyPrompt';
import { typeAhead } from '../terminal/type-ahead';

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
  const keys = typeAhead(false);
  keys.awaits(created.then(({ launches }) => launches > 0));
  const session = await Promise.race([listed, created]).finally(stopWatching);
  keys.goesTo(session.id);
  showTerminal(session.id);
  const giveBack = async (error: unknown) => {
    const typed = [options.prompt, typedText(earlyPromptKey(session.id))].filter(Boolean);
    if (typed.length === 0 || (await api.sessions.list()).some(({ id }) => id === session.id)) throw error;
    setTypedText(FIRST_PROMPT, [typedText(FIRST_PROMPT), ...typed].filter(Boolean).join('\n\n'));
    showError(`${messageOf(error)}\nYour prompt is kept in “New session with options”.`);
  };
  reportFailure(created.catch(giveBack));
  return { started: created };
}

export function launchAgent(project: Project, agent: Agent) {
  if (agent.path) reportFailure(createSession({ projectId: project.id, agent: agent.id }));
  else openDialog({ kind: 'install-agent', agent });
}

export async function relaunch({ id }: Session) {
  await api.sessions.resume({ sessionId: id });
  showTerminal(id);
}

export function resumeSession(session: Session) {
  const other = liveSessionIn(session.cwd, currentWorkspace());
  if (other && other.id !== session.id) openDialog({ kind: 'shared-folder', session, other });
  else reportFailure(relaunch(session));
}

export async function resumeSuspended() {
  if (!currentWorkspace().sessions.some(({ suspended }) => suspended)) return;
  const problems = await api.sessions.resumeSuspended({ first: useNavigation.getState().sessionId });
  if (problems.length > 0) showError(problems.join('\n'));
}

/** What Turnwise wrote has no Undo, since what it was made from is still there. */
export function discardPrompt(sessionId: string, { id, own }: QueuedPrompt) {
  const undo = { label: 'Undo', run: () => reportFailure(api.queue.restore({ sessionId, id })) };
  reportFailure(api.queue.discard({ sessionId, id }).then(() => own && showSuccess('Discarded the prompt.', undo)));
}

export const runSetup = ({ id }: Session) => reportFailure(api.setup.run({ sessionId: id }));

export const togglePin = ({ id, pinned }: Session) =>
  reportFailure(api.sessions.pin({ sessionId: id, pinned: !pinned }));

export async function copyFolderPath({ cwd }: Session) {
  if (await copyText(cwd)) showSuccess('Copied the folder’s path.');
}

/** Moves to the session after `shown`, round the end of the list. */
export function showNextSession(sessions: Session[], shown: Session | undefined) {
  const next = sessions[(sessions.findIndex(({ id }) => id === shown?.id) + 1) % sessions.length];
  if (next) showTerminal(next.id);
}

/** What the user has typed to name each shell session's next turn. */
export const useTurnLabels = typedStore<string>('turn-labels');

export function startTurn({ id }: Session) {
  const started = api.turns.start({ sessionId: id, prompt: useTurnLabels.getState()[id]?.trim() });
  reportFailure(started.then(() => useTurnLabels.setState({ [id]: '' })));
  showTerminal(id);
}

export function endTurn({ id }: Session) {
  reportFailure(api.turns.end({ sessionId: id }));
}
