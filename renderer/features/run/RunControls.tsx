import { AppWindow, CircleStop, Play } from 'lucide-react';
import type { Session } from '../../../shared/workspace';
import { Button, IconButton } from '../../ui/Button';
import { isServing, useServerSwitch } from './actions';
import { PortLinks } from './PortLinks';
import { showPreview, usePreview } from './preview-state';

export function RunControls({ session }: { session: Session }) {
  const toggle = useServerSwitch(session);
  const { open = false } = usePreview(session.id);
  const serving = isServing(session);
  return (
    <>
      <PortLinks session={session} most={3} className="max-lg:*:not-first:hidden" />
      {session.listening.length > 0 && (
        <IconButton icon={AppWindow} label="Preview" aria-pressed={open} onClick={() => showPreview(session, !open)} />
      )}
      {toggle && (
        <Button icon={serving ? CircleStop : Play} onClick={toggle}>
          <span className="max-lg:sr-only">{serving ? 'Stop' : 'Run'}</span>
        </Button>
      )}
    </>
  );
}
