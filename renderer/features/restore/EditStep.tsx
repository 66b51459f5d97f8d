import { useMutation } from '@tanstack/react-query';
import { ChevronDown, ChevronUp } from 'lucide-react';
import { useState, type KeyboardEvent } from 'react';
import type { ConflictedFile, Resolutions } from '../../../shared/snapshots';
import type { Session } from '../../../shared/workspace';
import { IconButton } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { FilePath } from '../../ui/files';
import { lazyView } from '../../ui/lazy-view';
import { editOrPreview, type Conflicted, type Frame, type SettleStep, type Step } from './steps';
import type { Edits } from './edit/edits';
import { SideChoices } from './edit/SideChoices';

const FileEditor = lazyView('the editor', async () => (await import('./edit/FileEditor')).FileEditor);

interface Props {
  session: Session;
  title: string;
  frame: Frame;
  step: SettleStep;
  edits: Edits;
  force: boolean;
  onNext: (step: Step) => void;
}

/** The conflicted files as they would be, for the user to finish. */
export function EditStep({ session, title, frame, step: { plan, conflict }, edits, force, onNext }: Props) {
  const conflicts = conflict.conflicts!.toSorted((a, b) => a.path.localeCompare(b.path));
  const [target, setTarget] = useState({ id: conflicts[0]!.id });
  const index = conflicts.findIndex(({ id }) => id === target.id);
  const { path } = conflicts[index]!;
  const file = conflict.texts?.find((each) => each.path === path);
  const byPath = new Map<string, string[]>();
  for (const each of conflicts) byPath.set(each.path, [...(byPath.get(each.path) ?? []), each.id]);
  const move = (by: number) => setTarget({ id: conflicts.at((index + by) % conflicts.length)!.id });

  const preview = useMutation({
    mutationFn: () => {
      const resolutions = { ...plan.choices.resolutions, ...resolutionsOf(conflict, edits) };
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
      title={`${title}: edit the result`}
      description={
        plan.settledBy
          ? 'These conflicts came up after the earlier ones were settled, or because a file has changed since.'
          : 'Each conflict starts with the later work kept. No file changes until you confirm the preview.'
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
            <span aria-live="polite" className="mr-1 ml-auto shrink-0 text-sm text-muted">
              Conflict {index + 1} of {conflicts.length}
            </span>
            <IconButton icon={ChevronUp} label="Previous conflict (Shift+F7)" onClick={() => move(-1)} />
            <IconButton icon={ChevronDown} label="Next conflict (F7)" onClick={() => move(1)} />
          </div>
          <div className="min-h-0 flex-1">
            {file ? (
              <FileEditor key={file.id} {...{ file, conflicts, target, edits }} />
            ) : (
              <SideChoices {...{ path, conflicts, target, edits }} />
            )}
          </div>
        </div>
      </div>
    </Dialog>
  );
}

const withLaterWork = ({ parts }: ConflictedFile) =>
  parts
    .flatMap((part) => ('conflict' in part ? part.current : part))
    .map(({ text }) => text)
    .join('');

function resolutionsOf({ conflicts, texts = [] }: Conflicted, edits: Edits): Resolutions {
  const { files, sides } = edits.getState();
  const resolutions: Resolutions = {};
  const edited = new Set<string>();
  for (const file of texts) {
    const text = files[file.id]?.text();
    // A file that is as it started goes by its sides, so that the preview does not call it new text.
    if (text === undefined || text === withLaterWork(file)) continue;
    resolutions[file.id] = { text };
    edited.add(file.path);
  }
  for (const { id, path } of conflicts ?? []) {
    if (!edited.has(path)) resolutions[id] = sides[id] ?? 'current';
  }
  return resolutions;
}
