import { viewCommands } from '../state/view-commands';
import { Modal } from '../ui/Dialog';
import { closeDialog } from '../ui/dialog-state';
import { Picker } from '../ui/Picker';
import { Shortcut } from '../ui/Shortcut';
import { useCommands } from './commands';

export function Palette() {
  const commands = useCommands();
  return (
    <Modal label="Command palette">
      <Picker
        label="Commands"
        placeholder="Search sessions or run a command"
        items={[...commands, ...viewCommands()]}
        textOf={({ title, detail = '' }) => `${title} ${detail}`}
        onPick={(command) => {
          closeDialog();
          command.run();
        }}
      >
        {({ icon: Icon, title, detail, key }) => (
          <>
            <Icon className="text-muted" />
            <bdi className="truncate">{title}</bdi>
            <span className="min-w-16 flex-1 truncate text-sm text-muted">{detail}</span>
            {key && <Shortcut of={key} />}
          </>
        )}
      </Picker>
    </Modal>
  );
}
