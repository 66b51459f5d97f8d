import { implement } from '@orpc/server';
import { contract } from '../../../shared/contract';
import { fileNamed, keepUpload, type Sessions } from '../../sessions';

export function terminalRoutes(sessions: Sessions) {
  const api = implement(contract.terminal);
  const of = ({ sessionId }: { sessionId: string }) => sessions.get(sessionId);
  return {
    keys: api.keys.handler(({ input }) => of(input).liveRun().keyboard.press(Buffer.from(input.text))),
    screen: api.screen.handler(async ({ input }) => {
      const saved = !of(input).run && (await of(input).lastScreen.read());
      if (saved) return saved.lines.join('\n').trimEnd();
      const { screen } = (of(input).run ?? of(input).liveRun()).terminal;
      await screen.settled();
      return screen.lines().join('\n').trimEnd();
    }),
    openShell: api.openShell.handler(({ input }) => of(input).beside.openShell(input.tab, () => sessions.stopping)),
    closeShell: api.closeShell.handler(({ input }) => of(input).beside.close(input.tab)),
    upload: api.upload.handler(({ input }) => keepUpload(of(input), input.name, Buffer.from(input.base64, 'base64'))),
    findFiles: api.findFiles.handler(({ input }) =>
      Promise.all(input.paths.map((given) => fileNamed(of(input), given))),
    ),
  };
}
