import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { ImportResult, NamedCheckout, ShownChart } from '../../../shared/memory';
import { count } from '../../../shared/words';
import type { Project } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { Dialog } from '../../ui/Dialog';
import { useCloseDialog } from '../../ui/dialog-state';
import { Field } from '../../ui/fields';
import { showError, showSuccess } from '../../ui/toasts';

export function RemoveChartDialog({ project, chart }: { project: Project; chart: ShownChart }) {
  const close = useCloseDialog();
  const action = useMutation({
    mutationFn: async () => {
      await api.memory.remove({ folder: project.root, key: chart.key });
      close();
      showSuccess('Removed the chart.');
    },
  });
  return (
    <Dialog
      title="Remove this chart?"
      description="It is deleted for good. Other versions of the question stay, and so do its files."
      submit={{ label: 'Remove', variant: 'danger', autoFocus: true, action }}
    >
      <p dir="auto" className="rounded-lg border bg-background px-3 py-2 wrap-anywhere">
        {chart.question}
      </p>
    </Dialog>
  );
}

export function RemoveDamagedDialog({ project, file }: { project: Project; file: string }) {
  const close = useCloseDialog();
  const action = useMutation({
    mutationFn: async () => {
      await api.memory.removeDamaged({ folder: project.root, name: file.split(/[\\/]/).at(-1)! });
      close();
      showSuccess('Deleted the damaged file.');
    },
  });
  return (
    <Dialog
      title="Delete this damaged file?"
      description="It is deleted for good, with whatever is left of its chart."
      submit={{ label: 'Delete', variant: 'danger', autoFocus: true, action }}
    >
      <p className="font-mono text-sm wrap-anywhere">{file}</p>
    </Dialog>
  );
}

export function PruneDialog({ project }: { project: Project }) {
  const close = useCloseDialog();
  const action = useMutation({
    mutationFn: async () => {
      const { length } = await api.memory.prune({ folder: project.root });
      close();
      showSuccess(length > 0 ? `Pruned ${count(length, 'chart')}.` : 'There was nothing to prune.');
    },
  });
  return (
    <Dialog
      title="Prune the memory?"
      description="This deletes the charts that match no checkout, no branch, no stash and no unexpired turn. A stale chart that an undo could bring back stays."
      submit={{ label: 'Prune', variant: 'danger', autoFocus: true, action }}
    />
  );
}

export function ImportDialog({ checkouts }: { checkouts: NamedCheckout[] }) {
  const close = useCloseDialog();
  return (
    <Transfer
      verb="Import"
      title="Import from cap'n hook"
      description="Reads the checkout's .capn/entries. Each entry keeps its fingerprints, so a stale one does not answer."
      checkouts={checkouts}
      run={async (folder) => {
        const result = await api.memory.import({ folder });
        close();
        reportImport(result);
      }}
    />
  );
}

function reportImport({ imported, stale, known, skipped }: ImportResult) {
  const notes = [stale > 0 && `${stale} of them stale there`, known > 0 && `${known} already known`];
  showSuccess(`${[`Imported ${count(imported, 'chart')}`, ...notes].filter(Boolean).join(', ')}.`);
  const problems = skipped.map(({ file, problem }) => `${file}: ${problem}`);
  if (skipped.length > 0) showError([`Skipped ${count(skipped.length, 'file')}:`, ...problems].join('\n'));
}

export function ExportDialog({ checkouts }: { checkouts: NamedCheckout[] }) {
  const close = useCloseDialog();
  return (
    <Transfer
      verb="Export"
      title="Export for cap'n hook"
      description="Writes the charts that are fresh in the checkout to its .capn/entries, replacing entries for the same questions."
      checkouts={checkouts}
      run={async (root) => {
        const { exported, folder } = await api.memory.export({ folder: root });
        close();
        showSuccess(exported > 0 ? `Exported ${count(exported, 'chart')} to ${folder}.` : 'No chart is fresh there.');
      }}
    />
  );
}

interface TransferProps {
  verb: string;
  title: string;
  description: string;
  checkouts: NamedCheckout[];
  run: (root: string) => Promise<void>;
}

function Transfer({ verb, checkouts, run, ...heading }: TransferProps) {
  const [chosen, setChosen] = useState(checkouts[0]!.root);
  const action = useMutation({ mutationFn: () => run(chosen) });
  return (
    <Dialog {...heading} submit={{ label: verb, action }}>
      <Field label="Checkout">
        <select autoFocus className="field truncate" value={chosen} onChange={(event) => setChosen(event.target.value)}>
          {checkouts.map(({ root, name }) => (
            <option key={root} value={root}>
              {name}
            </option>
          ))}
        </select>
      </Field>
      <p className="font-mono text-sm text-muted wrap-anywhere">{chosen}</p>
    </Dialog>
  );
}
