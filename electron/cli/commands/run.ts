import type { Command } from 'commander';
import { followWorkspace, SERVER_TAB, type Session } from '../../../shared/workspace';
import { Refusal } from '../../base/refusal';
import { print, printable, say } from '../common/output';
import { withSession, type GlobalOptions, type Target } from '../common/target';

const LISTEN_MS = 30_000;

const serverOf = ({ terminals }: Session) => terminals.find(({ tab }) => tab === SERVER_TAB);

/** The session once its server listens or has ended, or else as it is after a while. */
async function untilListening({ api, session, sessionId }: Target): Promise<Session> {
  const signal = AbortSignal.timeout(LISTEN_MS);
  let latest = session;
  try {
    for await (const { sessions } of followWorkspace(await api.engine.watch({ onlyOpen: true }, { signal }))) {
      latest = sessions.find(({ id }) => id === sessionId) ?? latest;
      if (latest.listening.length > 0 || serverOf(latest)?.exitCode !== null) break;
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
  return latest;
}

export function addRunCommand(program: Command, global: GlobalOptions): void {
  program
    .command('run')
    .description("start the project's development server in the session, and print its address")
    .option('--stop', 'end it')
    .action(({ stop }: { stop?: boolean }) =>
      withSession(global, async (target) => {
        const { api, sessionId } = target;
        if (stop) {
          await api.run.stop({ sessionId });
          say(serverOf(target.session) ? 'Stopped the server.' : 'No server was running.');
          return print(global, { running: false, listening: [] });
        }
        await api.run.start({ sessionId });
        const session = await untilListening(target);
        const [{ running = false, exitCode } = {}, { listening }] = [serverOf(session), session];
        print(global, { running, listening }, listening.map(({ url }) => url).join('\n'));
        if (exitCode)
          throw new Refusal(
            `${printable(await api.run.screen({ sessionId }))}\nThe server exited with code ${exitCode}.`,
          );
        if (listening.length === 0)
          say(running ? 'The server runs, but listens on no port yet.' : 'The command has ended.');
      }),
    );
}
