import { useQuery } from '@tanstack/react-query';
import { RotateCw } from 'lucide-react';
import { CHUNK_ADVICE, chunkQuery, type LoadComponent } from '../lib/chunks';
import { setTypedText } from '../lib/typed-text';
import { Dialog, Modal } from './Dialog';
import { defineDialog, type DialogType } from './dialog-state';
import { useHeldInput } from './useHeldInput';

/** A dialog whose code loads on first use. */
export function lazyDialog<Props extends object>(
  name: string,
  load: LoadComponent<Props>,
  options?: { allowsShortcuts: boolean },
): DialogType<Props> {
  return defineDialog(lazyModal(name, load), options);
}

/** What a dialog is about, such as a session and a turn: its plain props, and the id or number of each other one. */
function subjectOf(props: object): string {
  const nameOf = (value: unknown) => {
    if (typeof value !== 'object' || value === null) return value;
    return 'id' in value ? value.id : 'n' in value ? value.n : undefined;
  };
  const entries = Object.entries(props).map(([prop, value]) => [prop, nameOf(value)]);
  return JSON.stringify(Object.fromEntries(entries), Object.keys(props).sort());
}

/** The component of such a dialog, or of a later step of one. Until its code is there, a placeholder has the keyboard. */
export function lazyModal<Props extends object>(name: string, load: LoadComponent<Props>) {
  const query = chunkQuery(`dialog ${name}`, load);
  return function LazyModal(props: Props) {
    const key = `dialog ${name} ${subjectOf(props)}`;
    const { data: Loaded, status, refetch } = useQuery(query);
    const heldInput = useHeldInput(key, status);
    if (Loaded) return <Loaded {...props} />;
    if (status === 'pending') {
      return (
        <Modal late label="Opening">
          <div className="flex flex-col gap-3 px-5 py-4.5">
            <p className="text-lg font-semibold">Opening…</p>
            {heldInput}
          </div>
        </Modal>
      );
    }
    return (
      <Dialog
        title="Could not load this dialog"
        description={`${CHUNK_ADVICE} What you typed is kept.`}
        submit={{ label: 'Try again', action: { mutate: () => void refetch(), isPending: false, error: null } }}
        back={{ label: 'Reload', icon: RotateCw, run: () => location.reload() }}
        onCancel={() => setTypedText(key)}
      >
        {heldInput}
      </Dialog>
    );
  };
}
