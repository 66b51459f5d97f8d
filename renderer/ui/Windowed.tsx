import { useLayoutEffect, useRef, useState, type ReactNode } from 'react';

/** Spread on the scrolling element around a `Windowed`. */
export const SCROLLER = { 'data-scroller': '' };

/** How far beyond the view things are drawn, in pixels. */
const MARGIN = 500;

interface Props {
  start?: number;
  end: number;
  /** Items to a chunk, from the outermost chunks inwards. */
  chunks: number[];
  /** Guesses the height of items that have not been drawn. */
  estimate: (start: number, end: number) => number;
  /** An item to draw wherever it is, so that it can be scrolled to. */
  keep: number;
  children: (index: number) => ReactNode;
}

/**
 * Draws only the items near the view, in nested chunks, so that the work grows with the logarithm of their number.
 * They stay in normal flow, where lines wrap, headers stick and the browser holds the scroll position by itself.
 */
export function Windowed({ start = 0, end, chunks: [size = 1, ...inner], ...props }: Props): ReactNode {
  const starts = Array.from({ length: Math.ceil((end - start) / size) }, (_, index) => start + index * size);
  if (size === 1) return starts.map(props.children);
  return starts.map((from) => {
    const to = Math.min(end, from + size);
    return (
      <Chunk key={from} estimate={props.estimate(from, to)} kept={props.keep >= from && props.keep < to}>
        <Windowed {...props} start={from} end={to} chunks={inner} />
      </Chunk>
    );
  });
}

function Chunk({ estimate, kept, children }: { estimate: number; kept: boolean; children: ReactNode }) {
  const box = useRef<HTMLDivElement>(null);
  const [{ near, height }, setState] = useState<{ near: boolean; height?: number }>({ near: false });

  useLayoutEffect(() => {
    const element = box.current!;
    const root = element.closest('[data-scroller]')!;
    const update = (isNear: boolean) => {
      const wanted = isNear || element.contains(document.activeElement);
      const drawn = element.offsetHeight;
      setState((state) => (state.near === wanted ? state : { near: wanted, height: drawn }));
    };
    // The observer first reports after a paint, which would be blank.
    const [own, view] = [element.getBoundingClientRect(), root.getBoundingClientRect()];
    update(own.bottom >= view.top && own.top <= view.bottom);
    const observer = new IntersectionObserver((entries) => update(entries.at(-1)!.isIntersecting), {
      root,
      rootMargin: `${MARGIN}px`,
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, []);

  const shown = near || kept;
  return (
    <div ref={box} style={shown ? undefined : { height: height ?? estimate }}>
      {shown && children}
    </div>
  );
}
