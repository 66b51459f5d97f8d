import { useMutation, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { WORKTREE_SETTINGS, type EditableSettings } from '../../../shared/settings';
import { api } from '../../engine/connection';
import { Dialog } from '../../ui/Dialog';
import { useCloseDialog } from '../../ui/dialog-state';
import { showSuccess } from '../../ui/toasts';
import { WhenLoaded } from '../../ui/WhenLoaded';
import { formOf } from './agent-forms';
import { Agents } from './Agents';
import { DeclaredFields } from './DeclaredFields';
import { General } from './General';
import { withLeaves } from './leaves';
import { MemorySettings } from './Memory';
import { SECTIONS, type SettingsSection } from './sections';
import { ShorterRetention, useShorterRetention } from './ShorterRetention';
import { Snapshots } from './Snapshots';
import { dropUnsavedSettings, editSettings, hasChanges, saveSettings, useUnsavedSettings } from './unsaved';
import { Verification } from './Verification';

export function SettingsDialog({ section: first = 'General' }: { section?: SettingsSection }) {
  const close = useCloseDialog();
  const saved = useQuery({
    queryKey: ['settings', 'form'],
    queryFn: () => Promise.all([api.settings.get(), api.settings.agents()]),
  });
  const [shown, show] = useState(first);
  const { edits, agents: edited, endpoint } = useUnsavedSettings();
  const unsaved = useUnsavedSettings(hasChanges);
  const [cameBack] = useState(unsaved);
  const shorter = useShorterRetention(saved.data?.[0].retentionDays, edits?.retentionDays);
  const [agreedDays, setAgreedDays] = useState<number>();
  const agreed = shorter?.days === agreedDays;
  const action = useMutation({
    mutationFn: async () => {
      await saveSettings();
      close();
      showSuccess('Saved the settings.');
    },
  });

  return (
    <Dialog
      wide
      title="Settings"
      description={cameBack && 'Your earlier changes are still here, and not saved yet. Cancel drops them.'}
      submit={{ label: 'Save', action, disabled: !unsaved || saved.isPending || (shorter?.needsConsent && !agreed) }}
      onCancel={dropUnsavedSettings}
    >
      <div className="flex h-88 min-h-0 shrink! gap-4">
        <div role="group" aria-label="Sections" className="flex w-34 shrink-0 flex-col gap-0.5">
          {SECTIONS.map(({ section }) => (
            <button
              key={section}
              type="button"
              aria-pressed={section === shown}
              className="h-7.5 rounded-md px-2.5 text-left font-medium text-muted hover:text-text aria-pressed:bg-active aria-pressed:text-text"
              onClick={() => show(section)}
            >
              {section}
            </button>
          ))}
        </div>
        <div key={shown} className="-mr-3 flex min-w-0 flex-1 flex-col gap-3.5 overflow-y-auto p-px pr-3 *:shrink-0">
          <WhenLoaded result={saved} loading="Reading the settings…">
            {([settings, agents]) => {
              const value = withLeaves(settings, edits);
              const change = (patch: Partial<EditableSettings>) => editSettings(value, patch);
              return {
                General: <General value={value} onChange={change} />,
                Agents: (
                  <Agents
                    forms={edited?.forms ?? agents.map(formOf)}
                    onChange={(forms) =>
                      useUnsavedSettings.setState({ agents: { entries: edited?.entries ?? agents, forms } })
                    }
                  />
                ),
                Worktrees: <DeclaredFields table={WORKTREE_SETTINGS} value={value} onChange={change} />,
                Verification: <Verification value={value} onChange={change} />,
                Memory: (
                  <MemorySettings
                    value={value.memory}
                    onChange={(memory) => change({ memory })}
                    endpoint={endpoint}
                    onEndpoint={(typed) => useUnsavedSettings.setState({ endpoint: { ...endpoint, ...typed } })}
                  />
                ),
                Snapshots: <Snapshots value={value} onChange={change} />,
              }[shown];
            }}
          </WhenLoaded>
        </div>
      </div>
      {shorter && (
        <ShorterRetention {...shorter} agreed={agreed} onAgree={(on) => setAgreedDays(on ? shorter.days : undefined)} />
      )}
    </Dialog>
  );
}
