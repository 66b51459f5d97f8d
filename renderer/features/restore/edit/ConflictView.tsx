import { ChevronDown, ChevronUp } from 'lucide-react';
import { useState, type KeyboardEvent, type ReactNode } from 'react';
import type { Conflict, ConflictedFile } from '../../../../shared/snapshots';
import { IconButton } from '../../../ui/Button';
import { FilePath } from '../../../ui/files';
import { lazyView } from '../../../ui/lazy-view';
import { SideChoices } from './SideChoices';

const FileEditor = lazyView('the editor', async () => (await import('./FileEditor')).FileEditor);

interface Props {
  conflicts: Conflict[];
  texts: ConflictedFile[] | undefined;
  /** Names what is being merged, whatever its files hold. */
  scope: string;
  busy: boolean;
  /** The button that throws the user's edits away. */
  discard?: ReactNode;
  above?: (path: string) => ReactNode;
}

/** Conflicted files as they would be, for the user to finish. It fills a dialog. */
export function ConflictView({ conflicts: unsorted, texts, scope, busy, discard, above }: Props) {
  const conflicts = unsorted.toSorted((a, b) => a.path.localeCompare(b.path));
  const [target, setTarget] = useState({ id: conflicts[0]!.id });
  const index = conflicts.findIndex(({ id }) => id === target.id);
  const { path } = conflicts[index]!;
  const file = texts?.find((each) => each.path === path);
  const byPath = new Map<string, string[]>();
  for (const each of conflicts) byPath.set(each.path, [...(byPath.get(each.path) ?? []), each.id]);
  const move = (by: number) => setTarget({ id: conflicts.at((index + by) % conflicts.length)!.id });

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== 'F7') return;
    event.preventDefault();
    move(event.shiftKey ? -1 : 1);
  };

  return (
    <div inert={busy} className="flex min-h-0 flex-1 border-t" onKeyDown={onKeyDown}>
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
          {discard}
          <span aria-live="polite" className="mx-1 shrink-0 text-sm text-muted">
            Conflict {index + 1} of {conflicts.length}
          </span>
          <IconButton icon={ChevronUp} label="Previous conflict (Shift+F7)" onClick={() => move(-1)} />
          <IconButton icon={ChevronDown} label="Next conflict (F7)" onClick={() => move(1)} />
        </div>
        <div className="flex max-h-2/5 shrink-0 flex-col gap-2 overflow-y-auto border-b p-3.5 *:shrink-0 empty:hidden">
          {above?.(path)}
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
  );
}
