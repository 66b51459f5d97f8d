import type { Session } from '../../../shared/workspace';
import { Dialog } from '../../ui/Dialog';
import { SetupOutput } from './SetupOutput';

export function SetupOutputDialog({ session }: { session: Session }) {
  return (
    <Dialog title="Set-up output">
      <div className="overflow-hidden rounded-md border *:border-t-0">
        <SetupOutput sessionId={session.id} setup={session.setup} />
      </div>
    </Dialog>
  );
}
