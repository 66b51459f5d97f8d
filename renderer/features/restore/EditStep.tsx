import { useMutation } from '@tanstack/react-query';
import { ChevronDown, ChevronUp } from 'lucide-react';
import { useState, type KeyboardEvent } from 'react';
import type { Session } from '../../../shared/workspace';
import { Button, IconButton } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { FilePath } from '../../ui/files';
import { lazyView } from '../../ui/lazy-view';
import { editOrPreview, type Frame, type SettleStep, type DialogStep } from './steps';
import { EarlierEdits } from './edit/EarlierEdits';
import { keyOf, resolutionsOf, scopeOf, useChosenSides, useFileEdits, type FileEdit } from './edit/edits';
import { SideChoices } from './edit/SideChoices';

const FileEditor = lazyView('the editor', async () => (await import('./edit/FileEditor')).FileEditor);

interface Props {
  session: Session;
  title: string;
  frame: Frame;
  step: SettleStep;
  force: boolean;
  onNext: (step: DialogStep) => void;
  onDiscard: (keys: string[]) => void;
}

/** The conflicted files as they would be, for the user to finish. */
export function EditStep({ session, title, frame, step: { plan, conflict }, force, onNext, onDiscard }: Props) {
  const conflicts = conflict.conflicts!.toSorted((a, b) => a.path.localeCompare(b.path));
  const [target, setTarget] = useState({ id: conflicts[0]!.id });
  const index = conflicts.findIndex(({ id }) => id === target.id);
  const { path } = conflicts[index]!;
  const file = conflict.texts?.find((each) => each.path === path);
  const byPath = new Map<string, string[]>();
  for (const each of conflicts) byPath.set(each.path, [...(byPath.get(each.path) ?? []), each.id]);
  const move = (by: number) => setTarget({ id: conflicts.at((index + by) % conflicts.length)!.id });

  const scope = scopeOf(session.id, plan.choices.request);
  const keys = [...(conflict.texts ?? []).map(keyOf), ...conflicts.map(({ id }) => id)];
  const hasEdits = useFileEdits((edits) => keys.some((key) => edits[key]));
  const hasSides = useChosenSides((sides) => keys.some((key) => sides[key]));
  // The edits of an earlier step are in the plan, and the way back leads to them.
  const isEarlier = (key: string, edit: FileEdit) =>
    edit.scope === scope && edit.path === path && !keys.includes(key) && !plan.choices.resolutions?.[edit.fileId];

  const preview = useMutation({
    mutationFn: () => {
      const resolutions = { ...plan.choices.resolutions, ...resolutionsOf(conflict) };
      const settledBy = plan.settledBy && plan.settledBy !== 'you' ? `${plan.settledBy} and you` : 'you';
      return editOrPreview(session.id, { ...plan, choices: { ...plan.choices, resolutions }, settledBy }, force);
    },
  });
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== 'F7') return;
    event.preventDefault();
    move(event.shiftKey ? -1 : 1);
  };

  return (
    <Dialog
      full
      {...frame}
      cancelLabel="Close"
      title={`${title}: edit the result`}
      description={
        plan.settledBy
          ? 'These conflicts came up after the earlier ones were settled, or because a file has changed since.'
          : 'Each conflict starts with the later work kept. No file changes until you confirm the preview, and your edits are kept if you close this.'
      }
      submit={{
        label: 'Preview',
        action: { ...preview, mutate: () => preview.mutate(undefined, { onSuccess: onNext }) },
      }}
    >
      <div inert={preview.isPending} className="flex min-h-0 flex-1 border-t" onKeyDown={onKeyDown}>
        {byPath.size > 1 && (
          <ul aria-label="Conflicting files" className="w-52 shrink-0 overflow-y-auto border-r bg-panel p-1.5">
            {[...byPath].map(([each, ofFile]) => (
              <li key={each}>
                <button
                  type="button"
                  aria-current={each === path}
                  className="flex h-7 w-full items-center gap-2 rounded-md px-2 hover:bg-raised aria-[current=true]:bg-active"
                  onClick={() => setTarget({ id: ofFile[0]! })}
                >
                  <FilePath path={each} />
                  <span className="ml-auto text-sm text-muted">{ofFile.length}</span>
                </button>
              </li>
            ))}
          </ul>
        )}
        <div className="flex min-w-0 flex-1 flex-col bg-background">
          <div className="flex h-9 shrink-0 items-center gap-1 border-b pr-3.5 pl-5">
            <FilePath path={path} />
            <span className="flex-1" />
            {(hasEdits || hasSides) && (
              <Button variant="quiet" onClick={() => onDiscard(keys)}>
                Discard my edits…
              </Button>
            )}
            <span aria-live="polite" className="mx-1 shrink-0 text-sm text-muted">
              Conflict {index + 1} of {conflicts.length}
            </span>
            <IconButton icon={ChevronUp} label="Previous conflict (Shift+F7)" onClick={() => move(-1)} />
            <IconButton icon={ChevronDown} label="Next conflict (F7)" onClick={() => move(1)} />
          </div>
          <div className="flex max-h-2/5 shrink-0 flex-col gap-2 overflow-y-auto border-b p-3.5 *:shrink-0 empty:hidden">
            <EarlierEdits where={isEarlier} onDiscard={onDiscard} />
          </div>
          <div className="min-h-0 flex-1">
            {file ? (
              <FileEditor key={file.id} {...{ file, conflicts, target, scope }} />
            ) : (
              <SideChoices {...{ path, conflicts, target }} />
            )}
          </div>
        </div>
      </div>
    </Dialog>
  );
}
