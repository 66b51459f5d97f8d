import { ChevronDown, ChevronRight, File } from 'lucide-react';
import { useEffect, useId, useRef, useState, type KeyboardEvent } from 'react';
import type { Session } from '../../../shared/workspace';
import { CommandContextMenu } from '../../ui/CommandMenu';
import { Loading } from '../../ui/Loading';
import { Revealed } from '../../ui/Revealed';
import { optionId, rowAfterKey, VirtualList } from '../../ui/VirtualList';
import { StatusIcon } from '../../ui/files';
import { entryCommands } from './entry-commands';
import { showFile } from './open';
import { UnsavedDot } from './Unsaved';
import { useChangedFiles } from './useChangedFiles';
import { foldersAbove, setOpen, useTree, type Row } from './useTree';

interface Props {
  session: Session;
  shown: string | undefined;
  unsaved: string[];
}

export function Tree({ session, shown, unsaved }: Props) {
  const sessionId = session.id;
  const changed = useChangedFiles(session);
  const pointed = useRef<Row>(undefined);
  const id = useId();
  const rows = useTree(sessionId);
  const [moved, setMoved] = useState<{ from: string | undefined; to: string }>();
  useEffect(() => {
    if (shown && !/^(\/|\.\.\/|\w:)/.test(shown)) setOpen(sessionId, foldersAbove(shown), true);
  }, [sessionId, shown]);

  const cursor = moved && moved.from === shown ? moved.to : shown;
  const all = rows ?? [];
  const active = all.findIndex(({ path }) => path === cursor);
  const moveTo = (to: string | undefined) => to && setMoved({ from: shown, to });
  const pick = ({ path, folder, open }: Row) => {
    setMoved(folder ? { from: shown, to: path } : undefined);
    if (folder) setOpen(sessionId, [path], !open);
    else showFile(sessionId, path);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const row = all[active];
    const next = { Home: 0, End: all.length - 1 }[event.key] ?? rowAfterKey(event, active, all.length);
    const command = entryCommands(sessionId, row).find(({ key }) => key === event.key);
    if (next !== null) moveTo(all[next]?.path);
    else if (command) command.run();
    else if (!row) return;
    else if (event.key === 'Enter' || event.key === ' ') pick(row);
    else if (event.key === 'ArrowRight' && row.folder && !row.open) pick(row);
    else if (event.key === 'ArrowRight' && row.open) moveTo(all[active + 1]?.path);
    else if (event.key === 'ArrowLeft' && row.open) pick(row);
    else if (event.key === 'ArrowLeft') moveTo(foldersAbove(row.path).at(-1));
    else return;
    event.preventDefault();
  };

  return (
    <>
      {!rows && <Loading fill>Reading the folder…</Loading>}
      {rows?.length === 0 && <p className="p-4 text-center text-muted">The folder is empty.</p>}
      <CommandContextMenu commands={() => entryCommands(sessionId, pointed.current)}>
        <div
          className="flex min-h-0 flex-1 flex-col"
          onContextMenuCapture={({ target }) =>
            (pointed.current = (target as Element).matches('[role=tree]:focus-visible') ? all[active] : undefined)
          }
        >
          <VirtualList
            id={id}
            role="tree"
            aria-label="Files"
            aria-activedescendant={optionId(id, active)}
            tabIndex={0}
            className="min-h-0 flex-1"
            items={all}
            active={active}
            rowHeight={24}
            onPick={pick}
            onKeyDown={onKeyDown}
            rowProps={({ path, depth, folder, open, ignored }, index) => ({
              onContextMenuCapture: () => ((pointed.current = all[index]), moveTo(path)),
              role: 'treeitem',
              title: ignored ? `${path}, ignored by git` : path,
              'aria-level': depth + 1,
              'aria-expanded': folder ? open : undefined,
            })}
          >
            {({ name, path, depth, folder, open, ignored }) => {
              const Icon = folder ? (open ? ChevronDown : ChevronRight) : File;
              const status = changed.get(path);
              return (
                <>
                  <Icon className="text-muted" style={{ marginLeft: Math.min(depth, 10) * 12 }} />
                  <span className={`-ml-0.5 flex-1 truncate ${ignored ? 'pr-1 text-muted italic' : ''}`}>
                    <Revealed>{name}</Revealed>
                  </span>
                  {unsaved.includes(path) && <UnsavedDot />}
                  {status && (
                    <span title={`${status} in this session`}>
                      <StatusIcon change={{ status }} />
                    </span>
                  )}
                </>
              );
            }}
          </VirtualList>
        </div>
      </CommandContextMenu>
    </>
  );
}
