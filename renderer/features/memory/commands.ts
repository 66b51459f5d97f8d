import { Brain } from 'lucide-react';
import { KEYS } from '../../lib/keys';
import type { CommandContext } from '../../state/feature';
import { leavePage, showMemory, useNavigation } from '../../state/navigation';
import type { Command } from '../../ui/command';

/** One for each project. The shortcut is the current project's. */
export function useMemoryCommands({ projects, project: current }: CommandContext): Command[] {
  const shown = useNavigation(({ page }) => page === 'memory');
  return projects.map((project) => ({
    icon: Brain,
    detail: project.label,
    key: project === current ? KEYS.memory : undefined,
    ...(shown && project === current
      ? { title: 'Leave the memory', run: leavePage }
      : { title: 'Memory', run: () => showMemory(project.id) }),
  }));
}
