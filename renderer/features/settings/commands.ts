import { Keyboard, Monitor, Moon, RefreshCw, Settings, Sun, Trash2 } from 'lucide-react';
import type { Workspace } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { KEYS } from '../../lib/keys';
import type { Command } from '../../ui/command';
import { openDialog, type SettingsSection } from '../../ui/dialog-state';
import { reportFailure, showSuccess } from '../../ui/toasts';

/** With what each holds, for the palette's search. */
export const SECTIONS: { section: SettingsSection; holds: string }[] = [
  { section: 'General', holds: 'theme, font, notifications, editor' },
  { section: 'Agents', holds: 'programs, arguments, environment, your own' },
  { section: 'Verification', holds: 'evaluator, reviewer' },
  { section: 'Memory', holds: 'tools, embeddings' },
  { section: 'Snapshots', holds: 'retention, quota, size limit' },
];

const THEMES = [
  { theme: 'light', title: 'Use the light theme', icon: Sun },
  { theme: 'dark', title: 'Use the dark theme', icon: Moon },
  { theme: 'system', title: 'Use the system’s theme', icon: Monitor },
] as const;

export const settingsCommands = ({ preferences, projects, sessions }: Workspace): Command[] => [
  { title: 'Keyboard shortcuts', icon: Keyboard, key: KEYS.shortcuts, run: () => openDialog({ kind: 'shortcuts' }) },
  ...SECTIONS.map(({ section, holds }, index) => ({
    title: index === 0 ? 'Settings…' : `Settings: ${section}…`,
    detail: holds,
    icon: Settings,
    key: index === 0 ? KEYS.settings : undefined,
    run: () => openDialog({ kind: 'settings', section }),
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
  ...projects
    .filter(({ id }) => sessions.some(({ projectId, expiresAt }) => projectId === id && expiresAt !== null))
    .map((project) => ({
      title: 'Expire closed sessions early…',
      detail: project.name,
      icon: Trash2,
      run: () => openDialog({ kind: 'expire-early', project }),
    })),
];
