import { useCallback, useState } from 'react';
import type { Endpoint } from '../../shared/memory';
import type { SnapshotSettings, VerifySettings } from '../../shared/settings';
import { useAction, useAnswer } from '../engine/calls';
import { api } from '../engine/connection';
import { MemorySettings } from '../memory/MemorySettings';
import { closeDialogOfKind } from '../shell/dialog-state';
import { Answered } from '../ui/Answered';
import { Dialog } from '../ui/Dialog';
import { announce } from '../ui/toasts';
import { Judges } from './Judges';
import { StoreSizes } from './StoreSizes';

const FIELDS: { key: keyof SnapshotSettings; label: string; unit: string; hint: string }[] = [
  {
    key: 'maxFileMegabytes',
    label: 'File size limit',
    unit: 'MB',
    hint: 'Larger files are in no snapshot, and restores leave them alone.',
  },
  {
    key: 'retentionDays',
    label: 'Keep closed sessions for',
    unit: 'days',
    hint: 'Then their snapshots expire, unless they are pinned.',
  },
  {
    key: 'quotaGigabytes',
    label: 'Quota for each project',
    unit: 'GB',
    hint: 'Past it, Turnwise warns you. It deletes nothing early by itself.',
  },
];

export function SettingsDialog() {
  const saved = useAnswer(useCallback(() => api.settings.get(), []));
  const [edits, setEdits] = useState<Partial<Record<keyof SnapshotSettings, string>>>({});
  const [judges, setJudges] = useState<VerifySettings>();
  const [memoryAgents, setMemoryAgents] = useState<boolean>();
  const [endpoint, setEndpoint] = useState<Endpoint>();
  const action = useAction(async () => {
    const numbers = Object.fromEntries(Object.entries(edits).map(([key, text]) => [key, Number(text)]));
    if (endpoint) await api.memory.setEndpoint(endpoint);
    await api.settings.update({
      ...numbers,
      ...judges,
      ...(memoryAgents !== undefined && { memory: { agents: memoryAgents } }),
    });
    closeDialogOfKind('settings');
    announce('Saved the settings.');
  });
  const untouched = !judges && !endpoint && memoryAgents === undefined && Object.keys(edits).length === 0;
  return (
    <Dialog title="Settings" submit={{ label: 'Save', action, disabled: untouched }}>
      <Answered answer={saved} loading="Reading the settings…">
        {(settings) => (
          <>
            <Judges value={judges ?? settings} onChange={setJudges} />
            <MemorySettings
              agents={memoryAgents ?? settings.memory.agents}
              onAgents={setMemoryAgents}
              endpoint={endpoint}
              onEndpoint={setEndpoint}
            />
            {FIELDS.map(({ key, label, unit, hint }) => (
              <label key={key} className="flex items-center gap-2">
                <span className="flex-1">
                  <span className="block font-medium">{label}</span>
                  <span className="block text-sm text-muted">{hint}</span>
                </span>
                <input
                  type="number"
                  required
                  min={0}
                  step="any"
                  className="field w-18 [appearance:textfield] text-right tabular-nums [&::-webkit-inner-spin-button]:hidden"
                  value={edits[key] ?? settings[key]}
                  onChange={(event) => setEdits({ ...edits, [key]: event.target.value })}
                />
                <span className="w-7 text-sm text-muted">{unit}</span>
              </label>
            ))}
          </>
        )}
      </Answered>
      <StoreSizes />
    </Dialog>
  );
}
