import { Monitor, Moon, RefreshCw, Settings, Sun } from 'lucide-react';
import type { Workspace } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { KEYS } from '../../lib/keys';
import type { Command } from '../../ui/command';
import { reportFailure, showSuccess } from '../../ui/toasts';
import { settingsDialog } from './dialogs';
import { SECTIONS } from './sections';

const THEMES = [
  { theme: 'light', title: 'Use the light theme', icon: Sun },
  { theme: 'dark', title: 'Use the dark theme', icon: Moon },
  { theme: 'system', title: 'Use the system’s theme', icon: Monitor },
] as const;

export const settingsCommands = ({ preferences }: Workspace): Command[] => [
  ...SECTIONS.map(({ section, holds }, index) => ({
    title: index === 0 ? 'Settings…' : `Settings: ${section}…`,
    detail: holds,
    icon: Settings,
    key: index === 0 ? KEYS.settings : undefined,
    run: () => settingsDialog.open({ section }),
  })),
  ...THEMES.filter(({ theme }) => theme !== preferences.theme).map(({ theme, ...look }) => ({
    ...look,
    run: () => reportFailure(api.preferences.update({ theme })),
  })),
  {
    title: 'Look for agents again',
    icon: RefreshCw,
    run: () =>
      reportFailure(
        api.engine
          .findAgents()
          .then((all) => showSuccess(`Found ${all.flatMap(({ name, path }) => (path ? name : [])).join(', ')}.`)),
      ),
  },
];
