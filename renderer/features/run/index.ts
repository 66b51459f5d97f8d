import { AppWindow, Play, Square } from 'lucide-react';
import { isOpen } from '../../../shared/workspace';
import type { Feature } from '../../state/feature';
import { isServing, useServerSwitch } from './actions';
import { showPreview, usePreview } from './preview-state';
import { PreviewPane } from './PreviewPane';

export { AttemptPreview } from './AttemptPreview';
export { PortLinks } from './PortLinks';
export { RunControls } from './RunControls';

export const run: Feature = {
  BesideTerminal: PreviewPane,
  useCommands({ session }) {
    const toggle = useServerSwitch(session);
    const { open } = usePreview(session?.id);
    if (!session || !isOpen(session)) return {};
    const serving = isServing(session);
    return {
      general: [
        !!toggle && {
          title: `${serving ? 'Stop' : 'Start'} the development server`,
          icon: serving ? Square : Play,
          run: toggle,
        },
        {
          title: open ? 'Hide the preview' : 'Preview the running app',
          icon: AppWindow,
          run: () => showPreview(session, !open),
        },
      ],
    };
  },
};
