import { CircleStop, Play } from 'lucide-react';
import { SERVER_TAB, type Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { Button } from '../../ui/Button';
import { reportFailure } from '../../ui/toasts';
import { isServing } from './actions';
import { useAppAddress } from './app-address';
import { AppFrame } from './AppFrame';
import { PortLinks } from './PortLinks';

/** One session's running app, as a cell of a comparison. */
export function AttemptPreview({ session }: { session: Session }) {
  const [serving, url] = [isServing(session), useAppAddress(session.listening)];
  const toggle = () => reportFailure(api.run[serving ? 'stop' : 'start']({ sessionId: session.id }));
  const crashed = session.terminals.find(({ tab }) => tab === SERVER_TAB)?.exitCode;
  return (
    <>
      <div className="flex items-center gap-3">
        <Button icon={serving ? CircleStop : Play} onClick={toggle}>
          {serving ? 'Stop' : 'Run'}
        </Button>
        <PortLinks session={session} most={2} />
        {!!crashed && <span className="text-sm text-removed">The server exited with code {crashed}.</span>}
      </div>
      {url && (
        <div className="mt-2 flex h-80 overflow-hidden rounded-md border">
          <AppFrame url={url} title={`The app of ${session.name}`} />
        </div>
      )}
    </>
  );
}
