import { useCallback, useState } from 'react';
import type { Endpoint } from '../../shared/memory';
import type { EditableSettings } from '../../shared/settings';
import { useAction, useAnswer } from '../engine/calls';
import { api } from '../engine/connection';
import { MemorySettings } from '../memory/MemorySettings';
import { closeDialogOfKind, type SettingsSection } from '../shell/dialog-state';
import { Answered } from '../ui/Answered';
import { Dialog } from '../ui/Dialog';
import { announce } from '../ui/toasts';
import { editsOf, formOf, type AgentForm } from './agent-forms';
import { Agents } from './Agents';
import { SECTIONS } from './commands';
import { General } from './General';
import { Verification } from './Verification';
import { Snapshots } from './Snapshots';

export function SettingsDialog({ first = 'General' }: { first?: SettingsSection }) {
  const saved = useAnswer(useCallback(() => Promise.all([api.settings.get(), api.settings.agents()]), []));
  const [shown, show] = useState(first);
  const [edits, setEdits] = useState<Partial<EditableSettings>>();
  const [forms, setForms] = useState<AgentForm[]>();
  const [endpoint, setEndpoint] = useState<Endpoint>();
  const change = (patch: Partial<EditableSettings>) => setEdits({ ...edits, ...patch });
  const action = useAction(async () => {
    if (endpoint) await api.memory.setEndpoint(endpoint);
    await api.settings.update({
      ...edits,
      agents: forms && saved.state === 'ready' ? editsOf(saved.value[1], forms) : [],
    });
    closeDialogOfKind('settings');
    announce('Saved the settings.');
  });

  return (
    <Dialog wide title="Settings" submit={{ label: 'Save', action, disabled: !edits && !forms && !endpoint }}>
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
          <Answered answer={saved} loading="Reading the settings…">
            {([settings, agents]) => {
              const value = { ...settings, ...edits };
              return {
                General: <General value={value} onChange={change} />,
                Agents: <Agents forms={forms ?? agents.map(formOf)} onChange={setForms} />,
                Verification: <Verification value={value} onChange={change} />,
                Memory: (
                  <MemorySettings
                    agents={value.memory.agents}
                    onAgents={(on) => change({ memory: { agents: on } })}
                    endpoint={endpoint}
                    onEndpoint={setEndpoint}
                  />
                ),
                Snapshots: <Snapshots value={value} onChange={change} />,
              }[shown];
            }}
          </Answered>
        </div>
      </div>
    </Dialog>
  );
}
