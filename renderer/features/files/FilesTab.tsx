import { ExternalLink, FilePlus, FileText, Search, TextSearch } from 'lucide-react';
import { useLayoutEffect, useRef } from 'react';
import type { Session } from '../../../shared/workspace';
import { KEYS } from '../../lib/keys';
import { useViewFocus } from '../../state/useViewFocus';
import { IconButton } from '../../ui/Button';
import { useDialog } from '../../ui/dialog-state';
import { EmptyState } from '../../ui/EmptyState';
import { FilePath } from '../../ui/files';
import { VIEW_FOCUS } from '../../ui/focus';
import { Shortcut } from '../../ui/Shortcut';
import { keyOf, useBuffers } from './buffers';
import { openInOwnEditor } from './commands';
import { pathDialog, quickOpenDialog, searchFilesDialog } from './dialogs';
import { FilePane } from './FilePane';
import { showFile, useOpenFiles } from './open';
import { Tree } from './Tree';
import { UnsavedDot, useUnsaved } from './Unsaved';

export function FilesTab({ session }: { session: Session }) {
  const sessionId = session.id;
  const path = useOpenFiles((openFiles) => openFiles[sessionId]?.path);
  const unsaved = useUnsaved(sessionId);
  const tab = useRef<HTMLElement>(null);
  // Passes the keyboard on to the editor, and holds it until there is one.
  const entry = useRef<HTMLElement>(null);
  const part = (selector: string) => tab.current?.querySelector<HTMLElement>(selector);
  const focusWork = () =>
    (part('.cm-merge-b .cm-content') ?? part('.cm-content') ?? (path ? null : part('[role=tree]')))?.focus();

  useViewFocus();
  const kept = useOpenFiles((openFiles) => openFiles[sessionId]?.kept);
  const stage = useBuffers((all) => {
    const buffer = all[keyOf({ sessionId, path: path ?? '' })];
    return `${path} ${buffer?.disk?.kind} ${!!buffer?.compared}`;
  });
  useLayoutEffect(() => {
    const { activeElement, body } = document;
    if (useDialog.getState().dialog || (activeElement !== body && activeElement !== entry.current)) return;
    entry.current?.blur();
    entry.current?.focus();
  }, [stage, kept, session.overwritten.length]);

  return (
    <section ref={tab} aria-label="Files" className="flex h-full bg-background">
      <span ref={entry} tabIndex={-1} {...VIEW_FOCUS} className="outline-none" onFocus={focusWork} />
      <div className="flex w-[30%] max-w-68 shrink-0 flex-col border-r">
        <div className="flex h-10 shrink-0 items-center gap-1 border-b px-1.5">
          <button
            type="button"
            className="flex h-7 min-w-0 flex-1 items-center gap-1.5 rounded-md px-2 text-muted hover:bg-raised hover:text-text"
            onClick={() => quickOpenDialog.open({ session })}
          >
            <Search />
            <span className="flex-1 truncate text-left">Go to file</span>
            <Shortcut of={KEYS.quickOpen} className="max-2xl:hidden" />
          </button>
          <IconButton icon={TextSearch} label="Search in files" onClick={() => searchFilesDialog.open({ session })} />
          <IconButton
            icon={FilePlus}
            label="New file or folder"
            onClick={() => pathDialog.open({ sessionId, path: '', act: 'create' })}
          />
          <IconButton
            icon={ExternalLink}
            label="Open the folder in your editor"
            onClick={() => openInOwnEditor(sessionId, '')}
          />
        </div>
        <Tree session={session} shown={path} unsaved={unsaved} />
        {unsaved.length > 0 && (
          <div role="group" aria-label="Unsaved" className="max-h-40 shrink-0 overflow-y-auto border-t p-1.5">
            <h2 className="px-2 py-1 text-sm font-medium text-muted">Unsaved</h2>
            {unsaved.map((each) => (
              <button
                key={each}
                type="button"
                className="flex h-6 w-full items-center justify-between gap-2 rounded-md px-2 hover:bg-raised"
                onClick={() => showFile(sessionId, each)}
              >
                <FilePath path={each} />
                <UnsavedDot />
              </button>
            ))}
          </div>
        )}
      </div>
      {path ? (
        <FilePane key={path} session={session} path={path} onEscape={() => part('[role=tree]')?.focus()} />
      ) : (
        <EmptyState icon={FileText} title="No file is open">
          Choose one in the tree, or find it by name with <Shortcut of={KEYS.quickOpen} className="text-base" />.
        </EmptyState>
      )}
    </section>
  );
}
