import { useState } from 'react';
import { search } from '../lib/search';
import { viewCommands } from '../state/view-commands';
import { Modal } from '../ui/Dialog';
import { closeDialog } from '../ui/dialog-state';
import { Picker } from '../ui/Picker';
import { Shortcut } from '../ui/Shortcut';
import { useCommands } from './commands';
import { useSearchHits } from './useSearchHits';

export function Palette() {
  const commands = useCommands();
  const [query, setQuery] = useState('');
  const { hits, pending, error } = useSearchHits(query);
  const found = search([...commands, ...viewCommands()], query, ({ title, detail = '' }) => `${title} ${detail}`);
  return (
    <Modal label="Command palette">
      <Picker
        label="Commands"
        placeholder="Search sessions or run a command"
        items={[...found, ...hits]}
        find={(items) => items}
        onQuery={setQuery}
        pending={
          found.length === 0 &&
          (pending || error) && <p className="pt-3 pb-6 text-center text-muted">{error?.message ?? 'Searching…'}</p>
        }
        onPick={(command) => {
          closeDialog();
          command.run();
        }}
      >
        {({ icon: Icon, title, detail, key }) => (
          <>
            <Icon className="text-muted" />
            <bdi className="truncate">{title}</bdi>
            <span className="min-w-32 flex-1 truncate text-sm text-muted">{detail}</span>
            {key && <Shortcut of={key} />}
          </>
        )}
      </Picker>
    </Modal>
  );
}
