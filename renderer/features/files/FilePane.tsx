import { gotoLine, openSearchPanel } from '@codemirror/search';
import type { EditorView } from '@codemirror/view';
import { Columns2, ExternalLink, FileX, Hash, Save, Search, Undo2, UserSearch } from 'lucide-react';
import { useEffect, useState, type KeyboardEvent } from 'react';
import { create } from 'zustand';
import type { DiskFile } from '../../../shared/files';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { useEditorFont } from '../../engine/preferences';
import { KEYS } from '../../lib/keys';
import { useViewCommands } from '../../state/view-commands';
import { Banner } from '../../ui/Banner';
import { Button, IconButton } from '../../ui/Button';
import { available } from '../../ui/command';
import { EmptyState } from '../../ui/EmptyState';
import { FilePath } from '../../ui/files';
import { OWN_KEYS } from '../../ui/focus';
import { LoadingView } from '../../ui/lazy-view';
import { reportFailure, showError } from '../../ui/toasts';
import { compare, discard, isStale, keyOf, readAgain, release, save, useBuffers, type Buffer } from './buffers';
import { openInOwnEditor } from './commands';
import { DiskComparison, KeptComparison } from './Comparison';
import { Editor } from './Editor';
import { useKeptVersions } from './kept';
import { showKeptVersion, useOpenFiles } from './open';
import { UnsavedDot } from './Unsaved';
import { showOrigin, useBlameGutter } from './useBlameGutter';
import { useStamps } from './useStamps';

/** The gutter stays on from one file to the next. */
const useBlamed = create(() => false);

interface Props {
  session: Session;
  path: string;
  onEscape: () => void;
}

export function FilePane({ session, path, onEscape }: Props) {
  const sessionId = session.id;
  const id = { sessionId, path };
  const buffer: Buffer = useBuffers((all) => all[keyOf(id)]) ?? id;
  const { disk, draft, saving, compared } = buffer;
  const font = useEditorFont();
  const [view, setView] = useState<EditorView | null>(null);
  useStamps(sessionId, [path], () => readAgain(id));
  useEffect(() => () => void release({ sessionId, path }), [sessionId, path]);

  const kept = useKeptVersions(session, path);
  const wanted = useOpenFiles((openFiles) => openFiles[sessionId]?.kept);
  const editable = !!disk && (disk.kind === 'text' || !!draft);
  const comparing = !!compared && compared.kind !== 'refused';
  const shownKept = disk && !comparing ? kept.find((one) => one.id === wanted) : undefined;
  // An overwritten save has a notice in every view.
  const otherDraft = comparing || shownKept ? undefined : kept.find(({ kind }) => kind !== 'save');
  const covered = comparing || !!shownKept;
  const stale = isStale(buffer);
  const blamed = useBlamed();
  const toggleBlame = () => useBlamed.setState(!blamed, true);
  const wholePath = `${session.cwd}/${path}`;
  const blameError = useBlameGutter(view, wholePath, (blamed && !draft && disk) || null);
  const openOrigin = async () => {
    const line = view?.state.doc.lineAt(view.state.selection.main.head).number;
    const [origin] = (await api.blame.file({ file: wholePath, line })).origins;
    if (origin) showOrigin(origin);
    else showError('No turn is known to have written this line.');
  };
  const comparable = stale && !comparing && disk?.kind !== 'refused';
  const openOwn = () => {
    const state = view?.state;
    openInOwnEditor(sessionId, path, state?.doc.lineAt(state.selection.main.head).number);
  };
  // After the palette has handed the keyboard back.
  const inEditor = (command: (target: EditorView) => boolean) => () => void setTimeout(() => view && command(view));
  useViewCommands(
    available([
      !!draft && { title: 'Save this file', icon: Save, key: KEYS.save, run: () => reportFailure(save(id)) },
      !!draft && { title: 'Drop my edits to this file', icon: Undo2, run: () => discard(id) },
      comparable && { title: 'Compare with the version on disk', icon: Columns2, run: () => compare(id) },
      ...kept.map((one) => ({
        title: 'Compare with a kept version',
        detail: one.title,
        icon: Columns2,
        run: () => showKeptVersion(sessionId, path, one.id),
      })),
      editable && { title: 'Find or replace in this file', icon: Search, run: inEditor(openSearchPanel) },
      editable && { title: 'Go to line…', icon: Hash, run: inEditor(gotoLine) },
      editable && { title: 'Show or hide who wrote each line', icon: UserSearch, run: toggleBlame },
      editable &&
        !draft && {
          title: 'Open the turn that wrote this line',
          icon: UserSearch,
          run: () => reportFailure(openOrigin()),
        },
      { title: 'Open this file in your editor', icon: ExternalLink, run: openOwn },
    ]),
  );
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === 'Escape' && !event.defaultPrevented && !event.nativeEvent.isComposing) onEscape();
  };

  return (
    <div className="flex min-w-0 flex-1 flex-col">
      <header className="flex h-10 shrink-0 items-center gap-2 border-b pr-2.5 pl-3.5">
        <FilePath path={path} />
        {draft && <UnsavedDot />}
        <span className="ml-auto shrink-0 text-sm text-muted">{disk && formatOf(disk)}</span>
        {editable && (
          <IconButton icon={UserSearch} label="Show who wrote each line" aria-pressed={blamed} onClick={toggleBlame} />
        )}
        <IconButton icon={ExternalLink} label="Open in editor" onClick={openOwn} />
        {draft && <IconButton icon={Undo2} label="Drop my edits; undo brings them back" onClick={() => discard(id)} />}
        {editable && (
          <Button disabled={!draft || comparing} pending={saving} onClick={() => reportFailure(save(id))}>
            Save
          </Button>
        )}
      </header>
      {blamed && (blameError ?? draft) && (
        <Banner tone="info">{blameError?.message ?? 'Save your edits to see who wrote each line.'}</Banner>
      )}
      {stale && disk && (
        <Banner tone="attention" actions={comparable && <Button onClick={() => compare(id)}>Compare</Button>}>
          {disk.kind === 'refused'
            ? `${disk.reason} Your edits are kept, but cannot be saved over it.`
            : `This file ${disk.kind === 'missing' ? 'was deleted' : 'changed on disk'} while you were editing it. Your edits are not saved.`}
        </Banner>
      )}
      {otherDraft && (
        <Banner
          tone="info"
          actions={<Button onClick={() => showKeptVersion(sessionId, path, otherDraft.id)}>See them</Button>}
        >
          {`This file has unsaved edits ${otherDraft.kind === 'open-draft' ? 'in another tab' : 'from a tab that was closed'}.`}
        </Banner>
      )}
      <div {...OWN_KEYS} className="relative min-h-0 flex-1" style={font} onKeyDown={onKeyDown}>
        {!disk && <LoadingView>Reading the file…</LoadingView>}
        {editable && (
          <div inert={covered} className={`h-full ${covered ? 'invisible' : ''}`}>
            <Editor {...id} onView={setView} />
          </div>
        )}
        {comparing && <DiskComparison {...id} disk={compared} />}
        {shownKept && <KeptComparison key={shownKept.id} {...id} kept={shownKept} />}
        {disk && !editable && !covered && (
          <EmptyState icon={FileX} title={disk.kind === 'missing' ? 'No such file' : 'Not for this editor'}>
            {disk.kind === 'refused' ? disk.reason : `${path} is not in the session’s folder now.`}
          </EmptyState>
        )}
      </div>
      {draft && session.workingSince !== null && (
        <p className="shrink-0 border-t px-3.5 py-1 text-sm text-muted">
          A turn is running. What you save now counts as part of it.
        </p>
      )}
    </div>
  );
}

function formatOf(disk: DiskFile): string {
  if (disk.kind !== 'text') return '';
  const endings = disk.mixed ? 'LF and CRLF' : disk.style.eol === '\n' ? 'LF' : 'CRLF';
  return disk.style.bom ? `${endings} · BOM` : endings;
}
