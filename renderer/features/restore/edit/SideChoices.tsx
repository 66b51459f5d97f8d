import { use, useEffect, useRef } from 'react';
import type { Conflict } from '../../../../shared/snapshots';
import { ConflictBar, SideLines } from './ConflictBar';
import { SIDES, useChosenSides, type FileViewProps, type Side } from './edits';
import { Wording, type ConflictWording } from './wording';

/** The conflicts of a file that cannot be edited as text. Each can only take a side. */
export function SideChoices({ path, conflicts, target }: FileViewProps & { path: string }) {
  const sides = useChosenSides((all) => all);
  const wording = use(Wording);
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    box.current?.querySelector<HTMLElement>(`[aria-current=true] [aria-pressed=true]`)?.focus();
  }, [target]);
  return (
    <div ref={box} className="h-full overflow-y-auto p-3.5">
      <p className="mb-1.5 text-muted">This file cannot be edited here, so choose a side.</p>
      {conflicts
        .filter((conflict) => conflict.path === path)
        .map((conflict) => {
          const { id } = conflict;
          const side = sides[id] ?? 'current';
          return (
            <ConflictBar
              key={id}
              {...{ conflicts, id, side }}
              current={id === target.id}
              onChoose={(chosen) => useChosenSides.setState({ [id]: chosen === 'restored' ? chosen : undefined })}
            >
              {conflict.kind === 'file' ? (
                <p className="border-t px-2.5 py-1.5">{fateOf(conflict, side, wording)}</p>
              ) : (
                SIDES.map((each) => <SideLines key={each} side={each} lines={linesOf(conflict[each])} />)
              )}
            </ConflictBar>
          );
        })}
    </div>
  );
}

const linesOf = (text: string) =>
  (text ? text.replace(/\r?\n$/, '').split(/\r?\n/) : []).map((line) => ({ text: line }));

function fateOf(conflict: Conflict & { kind: 'file' }, side: Side, { deleted, replaced }: ConflictWording) {
  if (side === 'current') return conflict.current ? 'The whole file stays as it is now.' : 'The file stays deleted.';
  if (!conflict.restored) return deleted;
  return conflict.current ? replaced : 'The file comes back.';
}
