import { ContextMenu } from '@base-ui/react/context-menu';
import { Menu } from '@base-ui/react/menu';
import { Ellipsis, type LucideIcon } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import { IconButton } from './Button';
import type { Command } from './command';
import { focusAfterPopup } from './focus';

export function CommandMenu({
  label,
  icon = Ellipsis,
  commands,
}: {
  label: string;
  icon?: LucideIcon;
  commands: Command[];
}) {
  return (
    <Menu.Root>
      <Menu.Trigger render={<IconButton icon={icon} label={label} className="size-7" />} />
      <Items commands={commands} align="end" />
    </Menu.Root>
  );
}

/** Asks for its commands as it opens. */
export function CommandContextMenu({ commands, children }: { commands: () => Command[]; children: ReactElement }) {
  const [listed, setListed] = useState<Command[]>([]);
  return (
    <ContextMenu.Root onOpenChange={(open) => open && setListed(commands())}>
      <ContextMenu.Trigger render={children} />
      <Items commands={listed} align="start" />
    </ContextMenu.Root>
  );
}

function Items({ commands, align }: { commands: Command[]; align: 'start' | 'end' }) {
  return (
    <Menu.Portal>
      <Menu.Positioner align={align} sideOffset={4} className="z-30 outline-none">
        <Menu.Popup finalFocus={focusAfterPopup} className="popup min-w-48 p-1 data-closed:hidden">
          {commands.map(({ title, icon: Icon, run }) => (
            <Menu.Item
              key={title}
              onClick={run}
              className="flex h-7.5 cursor-default items-center gap-2 rounded-md px-2 outline-none data-highlighted:bg-active"
            >
              <Icon className="text-muted" />
              {title}
            </Menu.Item>
          ))}
        </Menu.Popup>
      </Menu.Positioner>
    </Menu.Portal>
  );
}
