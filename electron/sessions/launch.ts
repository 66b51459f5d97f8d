import type { ToolServer } from '../agents';
import { fitsArgv } from '../terminal';
import { AgentRun } from './agent/agent-run';
import { trackLentVariables } from './lent-variables';
import type { LockedSession } from './session';
import { workingFolder } from './working-folder';

/** Starts the session's agent, and ties it to the queue. */
export async function launchAgent(session: LockedSession, onStarted: (run: AgentRun) => void, firstPrompt?: string) {
  const { context, queue, lastScreen, turnPrompts } = session;
  context.environments.resumed(session.row, null);
  const agent = await session.launchable();
  await trackLentVariables(session).catch(console.error);
  const recording = await session.recording();
  const { adapter } = agent;
  // A command of the user's own is never run just to ask.
  const help = adapter ? await context.agents.help(agent) : '';
  const takesArgv = !!firstPrompt && !!adapter && !session.row.conversation && !adapter.outrunsSignals?.(help);
  const [next] = queue.prompts;
  const inArgv = takesArgv && next?.id === firstPrompt && fitsArgv(next.text) ? next : undefined;
  if (inArgv) queue.passInArgv(inArgv.id);

  const over = new AbortController();
  try {
    let toolServer: ToolServer | undefined;
    const offerTools = (server: ToolServer) => void (toolServer = server);
    await context.events.emit('launching', session, { agent, over: over.signal, offerTools });
    await AgentRun.start({
      agent: { ...agent, env: { ...agent.env, ...session.variables } },
      help,
      session: session.row,
      cwd: workingFolder(session.row),
      scratchRoot: context.data.scratch,
      display: context.display,
      recording,
      prompt: inArgv?.text,
      toolServer,
      lastScreen,
      // An agent draws its own history again.
      backdrop: session.takesPrompts ? undefined : await lastScreen.backdrop(),
      onStarted: (run) => {
        void run.terminal.exited.then(() => over.abort());
        void run.ended.then(() => queue.agentEnded());
        context.launches.set(session.row.id, (context.launches.get(session.row.id) ?? 0) + 1);
        onStarted(run);
      },
      onChange: session.announce,
      onExitedByItself: () => session.update({ suspended: false }),
      onConversation: (conversation) => session.update({ conversation }),
      onStep: (id, step) => {
        recording.noteStep(step);
        if (recording.openTurn) context.events.emit('step', session, recording.openTurn, id, step).catch(console.error);
      },
      onUserSubmit: () => queue.userSubmitted(),
      onTurnConfirmed: () => turnPrompts.confirmed(session.timeline.totals.turnCount),
      onPromptJoined: (prompt) => {
        if (recording.openTurn) turnPrompts.joined(recording.openTurn, prompt);
      },
      resting: () => session.resting,
      note: session.note,
    });
  } catch (error) {
    over.abort();
    queue.agentEnded();
    throw error;
  }
}
