import { implement } from '@orpc/server';
import { terminalContract } from '../../shared/terminal';
import { fileNamed, keepUpload } from '../sessions/terminal-files';
import type { Sessions } from '../sessions/sessions';

export function terminalRoutes(sessions: Sessions) {
  const api = implement(terminalContract);
  const of = ({ sessionId }: { sessionId: string }) => sessions.get(sessionId);
  return {
    openShell: api.openShell.handler(({ input }) => of(input).shell.open(() => sessions.stopping)),
    closeShell: api.closeShell.handler(({ input }) => of(input).shell.close()),
    upload: api.upload.handler(({ input }) => keepUpload(of(input), input.name, Buffer.from(input.base64, 'base64'))),
    findFiles: api.findFiles.handler(({ input }) =>
      Promise.all(input.paths.map((given) => fileNamed(of(input).row.cwd, given))),
    ),
  };
}
