import { implement } from '@orpc/server';
import { runContract } from '../../../shared/run';
import { SERVER_TAB } from '../../../shared/workspace';
import { Refusal } from '../../base/refusal';
import { defineFeature, type Session } from '../../sessions';
import { askFraming } from './framing';
import { Ports, PORTS_EVERY_MS } from './ports';

/** A session's development server, the ports that its processes listen on, and what the preview may frame. */
export const runFeature = defineFeature({
  create({ sessions }) {
    const api = implement(runContract);
    const of = ({ sessionId }: { sessionId: string }) => sessions.get(sessionId);
    const ports = new Ports();

    return {
      routes: {
        run: {
          start: api.start.handler(({ input }) =>
            of(input).beside.open(
              SERVER_TAB,
              () => sessions.stopping,
              () => serverOf(of(input)),
            ),
          ),
          stop: api.stop.handler(async ({ input }) => {
            await of(input).beside.close(SERVER_TAB);
            await ports.look(sessions.active());
          }),
          screen: api.screen.handler(async ({ input }) => {
            const screen = of(input).beside.terminalOf(SERVER_TAB)?.screen;
            await screen?.settled();
            return screen?.lines().join('\n').trimEnd() ?? '';
          }),
          framing: api.framing.handler(({ input }) => askFraming(input.url, input.origin)),
        },
      },
      describeSession: (session: Session) => ({ listening: ports.of(session) }),
      periodic: [{ everyMs: PORTS_EVERY_MS, run: () => ports.look(sessions.active()) }],
    };
  },
});

async function serverOf(session: Session) {
  const { projectId, cwd, port } = session.row;
  const { run, status, problem, file } = session.context.configs.read(projectId);
  if (problem) throw new Refusal(problem);
  if (!run) throw new Refusal(`This project has no development server. Name its command as "run" in ${file}.`);
  if (status !== 'trusted')
    throw new Refusal(`The commands in ${file} are not trusted. Allow them with \`turnwise trust\`.`);
  const env = { ...(await session.environment()), ...(port && { PORT: String(port) }) };
  const [command, ...args] = process.platform === 'win32' ? ['cmd.exe', '/d', '/s', '/c', run] : ['/bin/sh', '-c', run];
  return { command: command!, args, cwd, env };
}
