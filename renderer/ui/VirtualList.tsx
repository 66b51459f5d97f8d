import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useRef, type ComponentProps, type KeyboardEvent, type MouseEvent, type ReactNode } from 'react';

const PAGE = 10;

export const optionId = (listId: string, index: number) => (index < 0 ? undefined : `${listId}-${index}`);

/** The row that a key moves to, or null for a key that does not move. */
export function rowAfterKey({ key }: KeyboardEvent, active: number, rows: number): number | null {
  const step = { ArrowDown: 1, ArrowUp: -1, PageDown: PAGE, PageUp: -PAGE }[key];
  return step === undefined ? null : Math.max(0, Math.min(rows - 1, active + step));
}

interface Props<T> extends Omit<ComponentProps<'div'>, 'children'> {
  id: string;
  items: T[];
  active: number;
  rowHeight?: number;
  padding?: number;
  rowProps?: (item: T, index: number) => ComponentProps<'div'>;
  onPick: (item: T, event: MouseEvent) => void;
  onPoint?: (index: number) => void;
  children: (item: T) => ReactNode;
}

/** A listbox that draws only the rows in view, and keeps the active one among them. */
export function VirtualList<T>({
  id,
  items,
  active,
  rowHeight = 32,
  padding = 6,
  rowProps,
  onPick,
  onPoint,
  children,
  className,
  ...props
}: Props<T>) {
  const scroller = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- Nothing here is memoized by the React Compiler.
  const rows = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    paddingStart: padding,
    paddingEnd: padding,
    scrollPaddingStart: padding,
    scrollPaddingEnd: padding,
    overscan: 10,
  });
  const height = rows.scrollRect?.height;
  useEffect(() => {
    if (active >= 0) rows.scrollToIndex(active);
  }, [rows, active, height]);

  return (
    <div
      ref={scroller}
      id={id}
      role="listbox"
      className={`group overflow-y-auto ${active < 0 ? '-outline-offset-2!' : 'outline-none'} ${className}`}
      {...props}
    >
      <div className="relative" style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map(({ index, start }) => (
          <div
            key={index}
            id={optionId(id, index)}
            role="option"
            aria-selected={index === active}
            aria-posinset={index + 1}
            aria-setsize={items.length}
            className={`absolute inset-x-1.5 flex cursor-default items-center gap-2 rounded-md px-2 ring-accent/60 select-none ring-inset aria-selected:bg-active ${index === active ? 'group-focus-visible:ring' : ''} ${onPoint ? '' : 'hover:bg-raised'}`}
            style={{ top: start, height: rowHeight }}
            onClick={(event) => onPick(items[index]!, event)}
            onMouseMove={() => onPoint?.(index)}
            {...rowProps?.(items[index]!, index)}
          >
            {children(items[index]!)}
          </div>
        ))}
      </div>
    </div>
  );
}
